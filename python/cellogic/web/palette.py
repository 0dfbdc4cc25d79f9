"""The brushes. Each color has a shape too: solid where the user painted it, and hollow where it is our answer."""

from functools import cache

from cellogic.cells.colors import NAMED, family, lighter

_SHAPES = {
    "blue": "●○",
    "red": "✖✕",
    "green": "▲△",
    "yellow": "★☆",
    "orange": "■□",
    "purple": "◆◇",
    "cyan": "▼▽",
    "pink": "♥♡",
}
BRUSHES = {name: (NAMED[name], shapes[0]) for name, shapes in _SHAPES.items()}
_NAMES = {code: name for name in _SHAPES for code in (NAMED[name], lighter(NAMED[name]))}


@cache
def marker(color: str, is_answer: bool) -> tuple[str, str]:
    """A color's shape, and its name for a screen reader. Grays have neither.

    >>> marker("#5B9BD5", False), marker("#FFC7CE", True), marker("#F2F2F2", False)
    (('●', 'blue'), ('✕', 'light red'), ('', ''))
    """
    name = _NAMES.get(color) or family(color)
    return (_SHAPES[name][is_answer], "light " * is_answer + name) if name in _SHAPES else ("", "")


@cache
def is_dark(color: str) -> bool:
    red, green, blue = bytes.fromhex(color[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 115
