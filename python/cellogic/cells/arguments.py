"""What the arguments of all verbs have in common."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

from cellogic.cells.errors import BadInput

Names = Sequence[str] | str | None  # of columns
Rows = Iterable[int | str] | int | str  # sheet rows, or addresses


def check_callable(name: str, given: object) -> None:
    if given is not None and not callable(given):
        raise BadInput(f"{name} takes a function, not {given!r:.60}.")


def check_whole(name: str, given: object, least: int, most: int | None = None, *, optional: bool = False) -> None:
    if given is None and optional:
        return
    if isinstance(given, bool) or not isinstance(given, Integral) or not least <= int(given) <= (most or math.inf):
        span = f"from {least} to {most:,}" if most else f"of at least {least}"
        raise BadInput(f"{name} must be a whole number {span}, not {given!r:.60}.")


def check_share(name: str, given: object) -> None:
    if isinstance(given, bool) or not isinstance(given, Real) or not 0 <= float(given) <= 1:
        raise BadInput(f"{name} must be a share from 0 to 1, such as 0.9 for 90%, not {given!r:.60}.")


def several(given: object) -> list[Any]:
    """Whatever is no collection stands for a list of itself, and is then checked as any item is.

    >>> several("city"), several(("city", "cones")), several(4)
    (['city'], ['city', 'cones'], [4])
    """
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
