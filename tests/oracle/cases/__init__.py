"""The case table, by topic."""

from . import elementwise, layouts, making, pitfalls, programs, promotion, reductions, views
from .refusals import REFUSALS

TOPICS = (elementwise, promotion, making, views, reductions, layouts, programs, pitfalls)
CASES = {
    f"{topic.__name__.rpartition('.')[2]}-{case.name}": case
    for topic in TOPICS
    for case in topic.cases()
}

__all__ = ["CASES", "REFUSALS"]
