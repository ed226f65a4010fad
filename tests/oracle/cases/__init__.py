"""The case table, by topic."""

from . import (
    assignment,
    contractions,
    elementwise,
    extras,
    layouts,
    making,
    pitfalls,
    programs,
    promotion,
    reductions,
    views,
    windows,
)
from .refusals import REFUSALS

TOPICS = (
    elementwise,
    promotion,
    making,
    views,
    reductions,
    contractions,
    windows,
    assignment,
    extras,
    layouts,
    programs,
    pitfalls,
)
CASES = {
    f"{topic.__name__.rpartition('.')[2]}-{case.name}": case
    for topic in TOPICS
    for case in topic.cases()
}

__all__ = ["CASES", "REFUSALS"]
