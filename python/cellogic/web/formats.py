"""Values as text: exactly, and as a spreadsheet's number format shows them."""

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|[0#?.][0#?,.]*(?:E[-+]0+)?|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_FIELDS = {
    "y": ("{:%y}", "{:%y}", "{0.year}"),
    "m": ("{0.month}", "{:%m}", "{:%b}", "{:%B}"),
    "d": ("{0.day}", "{:%d}", "{:%a}", "{:%A}"),
    "h": ("{0.hour}", "{:%H}"),
    "minute": ("{0.minute}", "{:%M}"),
    "s": ("{0.second}", "{:%S}"),
}
# Files store these two for "the reader's own short date", so their order of day and month says nothing.
_LOCAL_DATES = ("mm-dd-yy", "m/d/yy h:mm")
Section = tuple[tuple[str, bool], ...]  # its pieces, and whether each stands for itself


def text_of(value: Any) -> str:
    """
    >>> text_of(0.1 + 0.2), text_of(3.0), text_of(pd.Timestamp("2026-06-01")), text_of(True), text_of(None)
    ('0.3', '3', '2026-06-01', 'TRUE', '')
    """
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else str(value)


def formatted(value: Any, code: str | None) -> str:
    """A format with conditions, fractions, digit masks or elapsed time gives the exact value, never a wrong one.

    >>> formatted(-1234.5, '"$"#,##0.00;("$"#,##0.00)'), formatted(0.125, "0%"), formatted(0.5, "# ?/?")
    ('($1,234.50)', '13%', '0.5')
    """
    shown = None
    if code and code not in _LOCAL_DATES and (sections := _sections(code)):
        if isinstance(value, datetime.date | datetime.time):
            shown = _moment(value, sections[0])
        elif isinstance(value, Real) and not isinstance(value, bool) and np.isfinite(float(value)):
            shown = _number(Decimal(text_of(value)), sections)
    return (shown or "").strip() or text_of(value)


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[Section, ...]:
    sections: list[list[tuple[str, bool]]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        elif re.match(r"\[([<>=]|[hms]+\])", token, re.IGNORECASE):
            return ()
        elif token.startswith("[$"):  # a currency, and then a locale
            sections[-1].append((token[2:-1].partition("-")[0], True))
        elif token[0] in '"\\':
            sections[-1].append((token[1:-1] if token[0] == '"' else token[1:], True))
        elif token[0] not in "[_*":  # colors and padding
            sections[-1].append((token.lower(), token[0] in "$€£¥-+()/:, ." and token[1:2] not in ("0", "#")))
    return tuple(map(tuple, sections))


def _number(number: Decimal, sections: tuple[Section, ...]) -> str | None:
    place = 1 if number < 0 and sections[1:] else 2 if number == 0 and sections[2:] else 0
    pieces = sections[place]
    masks = [piece for piece, is_literal in pieces if not is_literal and piece != "%"]
    if len(masks) > 1 or (masks and masks[0][0] not in "0#?."):
        return None
    size = abs(number) * 100 ** pieces.count(("%", False))
    digits = _digits(size, masks[0]) if masks else ""
    sign = "-" * (number < 0 and place == 0 and bool(digits.strip("0.,")))
    return sign + "".join(piece if is_literal or piece == "%" else digits for piece, is_literal in pieces)


def _digits(size: Decimal, mask: str) -> str:
    mask, _, exponent = mask.partition("e")
    size /= 1000 ** (len(mask) - len(mask.rstrip(",")))
    whole, _, places = mask.rstrip(",").partition(".")
    if exponent:
        return f"{float(size):.{len(places)}E}"
    with localcontext(rounding=ROUND_HALF_UP):
        before, _, after = format(size, f"{',' * (',' in whole)}.{len(places)}f").partition(".")
    after = after.rstrip("0").ljust(places.count("0"), "0")
    return before.lstrip("0").zfill(whole.count("0")) + "." * bool(after) + after


def _moment(value: datetime.date | datetime.time, pieces: Section) -> str | None:
    kinds = [piece[0] for piece, is_literal in pieces if not is_literal]
    if not set(kinds) <= set("hmsa" if isinstance(value, datetime.time) else "ymdhsa"):
        return None
    if not isinstance(value, datetime.datetime | datetime.time):
        value = datetime.datetime.combine(value, datetime.time())
    parts, at = [], 0
    for piece, is_literal in pieces:
        if is_literal:
            parts.append(piece)
            continue
        is_minute = piece in ("m", "mm") and (kinds[at - 1 : at] == ["h"] or kinds[at + 1 : at + 2] == ["s"])
        at += 1
        if piece[0] == "a":
            parts.append("AM" if value.hour < 12 else "PM")
        elif piece[0] == "h" and "a" in kinds:
            parts.append(str(value.hour % 12 or 12).zfill(len(piece)))
        else:
            forms = _FIELDS["minute" if is_minute else piece[0]]
            parts.append(forms[min(len(piece), len(forms)) - 1].format(value))
    return "".join(parts)
