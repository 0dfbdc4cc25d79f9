"""Colors as `#RRGGBB`, their hue families, and the tint in which the machine answers."""

import colorsys
import re
from typing import Literal

from cellogic.cells.errors import BadInput

Family = Literal["red", "orange", "yellow", "green", "blue", "purple", "gray"]

NAMED = {
    "blue": "#5B9BD5",
    "red": "#FF6666",
    "green": "#70C070",
    "yellow": "#FFFF00",
    "orange": "#FFA53C",
    "purple": "#A97BDB",
    "pink": "#FF99C2",
    "cyan": "#4DD9E6",
    "brown": "#A9743F",
    "gray": "#BFBFBF",
    "grey": "#BFBFBF",
    "white": "#FFFFFF",
    "black": "#000000",
}

# Where each family's hues end, in degrees. Pinks and magenta count as red, and cyan as blue.
_HUE_ENDS: tuple[tuple[int, Family], ...] = (
    (16, "red"),
    (42, "orange"),
    (70, "yellow"),
    (172, "green"),
    (252, "blue"),
    (298, "purple"),
    (361, "red"),
)
_GRAY_SPREAD = 12  # channels closer than this show no hue


def parse_color(color: str) -> str:
    """
    >>> parse_color("Yellow"), parse_color("#ffc000")
    ('#FFFF00', '#FFC000')
    """
    code = NAMED.get(str(color).strip().lower(), str(color).strip().upper())
    if not re.fullmatch(r"#[0-9A-F]{6}", code):
        raise BadInput(f"{color!r} is not a color. Use #RRGGBB or one of: {', '.join(NAMED)}.")
    return code


def family(color: str) -> Family:
    """
    >>> family("#DDEBF7"), family("#FFC7CE"), family("#F2F2F2")
    ('blue', 'red', 'gray')
    """
    channels = bytes.fromhex(color[1:])
    if max(channels) - min(channels) < _GRAY_SPREAD:
        return "gray"
    degrees = 360 * colorsys.rgb_to_hls(*(channel / 255 for channel in channels))[0]
    return next(name for end, name in _HUE_ENDS if degrees < end)


def lighter(color: str) -> str:
    """The color mixed with white.

    >>> lighter("#0000FF")
    '#9999FF'
    """
    return "#" + bytes(round(255 - (255 - channel) * 0.4) for channel in bytes.fromhex(color[1:])).hex().upper()


def is_neutral(color: str) -> bool:
    """White, a gray, black, or one of the blue-grays that Office themes shade with.

    >>> is_neutral("#F2F2F2"), is_neutral("#D6DCE4"), is_neutral("#44546A"), is_neutral("#DDEBF7")
    (True, True, True, False)
    """
    hue, _, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(color[1:])))
    return family(color) == "gray" or (200 <= 360 * hue <= 230 and saturation < 0.27)
