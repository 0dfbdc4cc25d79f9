"""The colors of Excel's files as they show: palettes, themes, tints and patterns."""

import colorsys
from collections.abc import Sequence

# The 64 colors of a workbook that has no palette of its own, then the system's text and window colors.
INDEXED = """
    000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF
    800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF
    000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99
    3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333
    000000 FFFFFF
""".split()  # noqa: SIM905

# In the order in which cells count them, with the colors of a workbook that has no theme.
THEME = {
    "lt1": "FFFFFF",
    "dk1": "000000",
    "lt2": "EEECE1",
    "dk2": "1F497D",
    "accent1": "4F81BD",
    "accent2": "C0504D",
    "accent3": "9BBB59",
    "accent4": "8064A2",
    "accent5": "4BACC6",
    "accent6": "F79646",
    "hlink": "0000FF",
    "folHlink": "800080",
}

# The share of a cell that each pattern inks, in the order in which .xls numbers them.
PATTERNS = {
    "none": 0.0,
    "solid": 1.0,
    "mediumGray": 0.5,
    "darkGray": 0.75,
    "lightGray": 0.25,
    "darkHorizontal": 0.5,
    "darkVertical": 0.5,
    "darkDown": 0.5,
    "darkUp": 0.5,
    "darkGrid": 0.5,
    "darkTrellis": 0.75,
    "lightHorizontal": 0.25,
    "lightVertical": 0.25,
    "lightDown": 0.25,
    "lightUp": 0.25,
    "lightGrid": 0.4375,
    "lightTrellis": 0.375,
    "gray125": 0.125,
    "gray0625": 0.0625,
}

Rgb = Sequence[float]  # each channel from 0 to 255
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def tinted(color: Rgb, tint: float) -> Rgb:
    """Lighter for a tint up to 1, darker for one down to -1."""
    if not tint:
        return color
    hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in color))
    light += max(-1, min(1, tint)) * (light if tint < 0 else 1 - light)
    return [255 * channel for channel in colorsys.hls_to_rgb(hue, light, saturation)]


def mixed(ink: Rgb, ground: Rgb, share: float) -> str:
    """The one color that a pattern shows from afar.

    >>> mixed((255, 0, 0), WHITE, 0.25)
    '#FFBFBF'
    """
    return "#" + bytes(round(a * share + b * (1 - share)) for a, b in zip(ink, ground, strict=True)).hex().upper()
