"""The totals that a program dropped, checked against the tidy table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cellogic.tasks.wrangle.tidy import Tidy


@dataclass(frozen=True)
class Totals:
    """By the ids of their cells."""

    right: list[int] = field(default_factory=list)
    wrong: dict[int, str] = field(default_factory=dict)  # with the reason


def checked_totals(steps: Sequence[object], tidy: Tidy) -> Totals:
    return Totals()
