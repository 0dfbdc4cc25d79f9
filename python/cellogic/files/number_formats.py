"""Excel's number formats. Readers and the writer must agree on them, or a value would come back as another type."""

import re
from functools import cache
from typing import Literal

# Formats that a file uses by number alone. Those from 27 to 36, 50 to 58 and 71 to 81 are East Asian and Thai.
BUILT_IN_FORMATS = {
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59), *range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([21, *range(32, 36), 75, 76], "h:mm:ss"),
    **dict.fromkeys([3, 5, 6, 37, 38, 41, 42], "#,##0"),
    **dict.fromkeys([4, 7, 8, 39, 40, 43, 44], "#,##0.00"),
    **dict.fromkeys([22, 77], "m/d/yy h:mm"),
    **dict.fromkeys([45, 78], "mm:ss"),
    **dict.fromkeys([46, 79], "[h]:mm:ss"),
    **dict.fromkeys([47, 80], "mm:ss.0"),
    0: "General",
    1: "0",
    2: "0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "mm-dd-yy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    48: "##0.0E+0",
    49: "@",
}

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]|general|e[-+]', re.IGNORECASE)


@cache
def format_kind(number_format: str) -> Literal["number", "date", "time", "duration"]:
    """What a number means under this format.

    >>> [format_kind(code) for code in ('[Red]0.0 "days"', "d-mmm", "h:mm", "[h]:mm")]
    ['number', 'date', 'time', 'duration']
    """
    code = _LITERALS.sub("", number_format).partition(";")[0].lower().replace("am/pm", "")
    if "[" in code:
        return "duration"
    if re.search(r"[#?]|(?<![.,0])0", code):
        return "number"
    if re.search("[dy]|mmm", code):
        return "date"
    return "time" if re.search("[hs]", code) else "date" if "m" in code else "number"
