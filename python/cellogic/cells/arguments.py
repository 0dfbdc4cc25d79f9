"""Arguments that take one value or several."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def several(given: Iterable[Item] | Item) -> list[Item]:
    """Whatever is no collection stands for a list of itself, and is then checked as any item is.

    >>> several("city"), several(("city", "cones")), several(4)
    (['city'], ['city', 'cones'], [4])
    """
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]  # type: ignore[list-item]
