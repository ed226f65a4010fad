"""The case table, by topic."""

from . import (
    assignment,
    compiler,
    contractions,
    corners,
    elementwise,
    extras,
    layouts,
    lookups,
    making,
    manual,
    pitfalls,
    products,
    programs,
    promotion,
    reducers,
    reductions,
    refusals,
    scans,
    updates,
    views,
    windows,
)

TOPICS = (
    elementwise,
    promotion,
    making,
    views,
    reductions,
    reducers,
    contractions,
    products,
    corners,
    windows,
    lookups,
    scans,
    assignment,
    updates,
    extras,
    layouts,
    programs,
    manual,
    compiler,
    pitfalls,
)
CASES = {
    f"{topic.__name__.rpartition('.')[2]}-{case.name}": case
    for topic in TOPICS
    for case in topic.cases()
}
REFUSALS = [
    *refusals.REFUSALS,
    *corners.REFUSALS,
    *reducers.REFUSALS,
    *lookups.REFUSALS,
    *scans.REFUSALS,
]
