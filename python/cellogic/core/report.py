"""The rows of the sheet on which a task explains its answer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from cellogic.core.result import Doubt


class Explained(Protocol):
    """What a report needs of a model, whose own module imports the one that writes the report."""

    @property
    def prolog(self) -> str: ...
    def explain(self) -> str: ...


ExplainedType = TypeVar("ExplainedType", bound=Explained)


def report_rows(sections: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Each section's lines, with its title beside the first, and an empty row after."""
    for title, lines in sections.items():
        yield from ([title if number == 0 else "", line] for number, line in enumerate(lines))
        yield []


def doubt_lines(doubts: Sequence[Doubt], most: int = 20) -> list[str]:
    return with_rest([f"{doubt.cell}: {doubt.reason}" for doubt in doubts[:most]], len(doubts))


def with_rest(lines: list[str], total: int) -> list[str]:
    """The first lines of a list, and how many more it has."""
    return [*lines, f"... and {total - len(lines):,} more"] if total > len(lines) else lines
