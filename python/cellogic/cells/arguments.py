"""What the arguments of all verbs have in common."""

from collections.abc import Iterable
from typing import TypeVar

from cellogic.cells.errors import BadInput

Item = TypeVar("Item")


def check_callable(name: str, given: object) -> None:
    if given is not None and not callable(given):
        raise BadInput(f"{name} takes a function, not {given!r:.60}.")


def several(given: Iterable[Item] | Item) -> list[Item]:
    """Whatever is no collection stands for a list of itself, and is then checked as any item is.

    >>> several("city"), several(("city", "cones")), several(4)
    (['city'], ['city', 'cones'], [4])
    """
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]  # type: ignore[list-item]
