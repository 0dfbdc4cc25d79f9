"""Reads a column of text as numbers, unless its digits are codes."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.arrays import Mask
from cellogic.layout.spelling import Conventions, Reading, as_mask, header_words, matches, mostly, sample

_SYMBOLS = "$€£¥₹₩₽₺₪₫₴₦₱฿￥"
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|kr|zł|Kč|Ft|Rs"
_SPACES = " \u00a0\u202f\u2009"
_SPACE = f"[{_SPACES}]*"
_SYMBOL = f"(?:(?:US|CA|AU|NZ|HK|[ACRS])?[$]|[{_SYMBOLS}])"
_CURRENCY = f"{_SYMBOL}|{_CODES}"
_BEFORE = f"(?:{_SYMBOL}{_SPACE}|(?:{_CODES})[{_SPACES}]+)?"
_AFTER = f"(?:{_SPACE}(?:{_CURRENCY}|%))?"
_SIGN = "[-+−–]"
_AROUND_DIGITS = "".join({*_SYMBOLS, *_CODES, *_SPACES, *"USCANZHKR()%-+−–"})


def _grammar(decimal: str) -> str:
    mark = f"[{',' if decimal == '.' else '.'}'’{_SPACES}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+{mark}\d{{3}})"  # the last: lakhs and crores
    digits = rf"(?:{whole}(?:[{decimal}]\d+)?|[{decimal}]\d+)"
    forms = [
        f"(?:{_SIGN}{_SPACE})?{_BEFORE}{digits}{_AFTER}",
        f"{_BEFORE}(?:{_SIGN}{digits}|{digits}-){_AFTER}",
        rf"{_BEFORE}\({_SPACE}{_BEFORE}{digits}{_AFTER}{_SPACE}\){_AFTER}",
        rf"{_SIGN}?(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)[eE][-+]?\d{{1,3}}",
        "[-+]?(?:inf|Inf|INF|Infinity)",
    ]
    return f"^(?:{'|'.join(forms)})$"


_GRAMMARS = {decimal: _grammar(decimal) for decimal in ".,"}
NUMBER = "|".join(_GRAMMARS.values())
_ACCOUNTANTS_ZERO = f"^(?:{_SYMBOL}{_SPACE}-|-{_SPACE}{_SYMBOL})$"
_PLAIN = r"^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$"
_PLAIN_EITHER_WAY = r"^-?(?:\d+|[1-9]\d{0,2}\.\d{3})$"
# A leading zero, more digits than a float holds, or a dialling code.
_CODE = r"^[-+(]?0\d|^\D*(?:\d[^\deE]?){15}\d\D*$|^\d{16}|^\+\d(?: ?\d){7,}$"
_LONG_FRACTION = r"^\D*(?:0|[1-9]\d{0,14})[.,]\d+\D*$"
_CODE_HEADERS = {"zip", "zipcode", "postcode", "postal", "postalcode", "plz", "postleitzahl", "cep", "pincode"}
_CODE_HEADERS |= {"phone", "telephone", "tel", "telefon", "téléphone", "teléfono", "fax", "phonenumber", "msisdn"}
_CODE_HEADERS |= {"ssn", "isbn", "iban", "ean", "upc", "gtin", "barcode", "imei"}


def names_codes(header: str) -> bool:
    """Whether a header says that digits under it are no quantities.

    >>> names_codes("Ship ZIP code"), names_codes("phone sales")
    (True, False)
    """
    words = [word for word in header_words(header) if word not in ("code", "number", "no", "nr", "num")]
    return bool(words) and words[-1] in _CODE_HEADERS and not {"per", "by", "has", "in", "of"} & set(words)


def read_numbers(texts: pa.Array, header: str, known: Conventions) -> Reading | None:
    few = sample(texts)
    if all(re.match(_PLAIN, text, re.ASCII) for text in few) and (fits := matches(texts, _PLAIN)).all():
        dotted = as_mask(pc.match_substring(texts, "."))
        if not dotted.any():
            whole = pd.Series(texts.cast(pa.int64()).to_numpy())
            return None if names_codes(header) and mostly(few, r"\d{4}") else Reading(whole, fits)
        if _are_versions(texts, header):
            return None
        if not (mostly(few, _PLAIN_EITHER_WAY) and matches(texts, _PLAIN_EITHER_WAY).all()):
            return Reading(whole_if_possible(texts.cast(pa.float64()).to_numpy()), fits, Conventions(decimal="."))
    if any(re.search(_SYMBOL, text) for text in few) and matches(texts, _ACCOUNTANTS_ZERO).any():
        texts = pc.replace_substring_regex(texts, _ACCOUNTANTS_ZERO, "0")
        few = sample(texts)
    if not mostly(few, NUMBER) or (names_codes(header) and mostly(few, r"\d{3}")):
        return None
    return _read_dressed(texts, header, known)


def whole_if_possible(numbers: NDArray[np.float64]) -> "pd.Series[float] | pd.Series[int]":
    """A workbook keeps 3 and 3.0 alike, so a text file must too."""
    whole = (numbers == np.trunc(numbers)).all() and (np.abs(numbers) <= 2**53).all()
    return pd.Series(numbers.astype(np.int64) if whole else numbers)


def _read_dressed(texts: pa.Array, header: str, known: Conventions) -> Reading | None:
    """Numbers with marks, currency, percent signs or brackets."""
    fitting = {decimal: matches(texts, grammar) for decimal, grammar in _GRAMMARS.items()}
    decimal = max(fitting, key=lambda mark: fitting[mark].sum())
    fits = fitting[decimal]
    numerals = texts if fits.all() else texts.filter(fits)
    if not len(numerals) or _are_codes(numerals) or _are_versions(numerals, header) or _mix_currencies(numerals):
        return None
    shown, doubt = Conventions(), None
    if (fitting["."] != fitting[","]).any():
        shown = Conventions(decimal=decimal)
    elif (marked := matches(numerals, "[.,]")).any():
        example = numerals[int(marked.argmax())].as_py()
        settled = known.decimal or _likely_decimal(numerals, marked)
        decimal = settled or "."
        if not settled:
            doubt = (
                f"holds {example!r}, whose mark may set off decimals or thousands. "
                """Name the decimal mark with decimal="." or decimal="," (--decimal)."""
            )
    numbers = np.zeros(len(texts))
    numbers[fits] = _undressed(numerals, decimal)
    return Reading(whole_if_possible(numbers), fits, shown, doubt)


def _undressed(numerals: pa.Array, decimal: str) -> NDArray[np.float64]:
    digits = pc.utf8_trim(numerals, _AROUND_DIGITS)
    if (infinite := ~matches(numerals, r"\d")).any():
        digits = pc.if_else(infinite, "inf", digits)
    rare_marks = f"'’{_SPACES}" if matches(digits, f"['’{_SPACES}]").any() else ""
    for mark in rare_marks + ("," if decimal == "." else "."):
        digits = pc.replace_substring(digits, mark, "")
    if decimal == ",":
        digits = pc.replace_substring(digits, ",", ".")
    if (percent := as_mask(pc.match_substring(numerals, "%"))).any():  # dividing by 100 would round twice
        exponents = pc.if_else(percent, "e-2", "").cast(digits.type)
        digits = pc.binary_join_element_wise(digits, exponents, pa.scalar("", digits.type))
    sizes: NDArray[np.float64] = digits.cast(pa.float64()).to_numpy()
    return np.where(matches(numerals, r"^\D*[-−–(]|\d-"), -sizes, sizes)


def _likely_decimal(numerals: pa.Array, marked: Mask) -> str | None:
    """The decimal mark of a column in which every mark has three digits behind it, if more speaks for one."""
    with_mark, without = numerals.filter(marked), numerals.filter(~marked)
    mark, other = ".," if "." in with_mark[0].as_py() else ",."
    if matches(with_mark, "^[-(]?[$£¥₹]").any():
        return "."
    if matches(without, r"\d{4}").any() or matches(with_mark, "%").any():
        return mark
    # A writer that pads 1.25 to 1.250 would not leave 980 bare.
    if matches(with_mark, r"0\D*$").any() and matches(without, r"\d{3}").any():
        return other
    return None


def _are_codes(numerals: pa.Array) -> bool:
    if (suspect := matches(numerals, _CODE)).any() and not matches(numerals.filter(suspect), _LONG_FRACTION).all():
        return True
    few = sample(numerals)
    if mostly(few, r"^\d{3}[ .]\d{3}[ .]\d{3}") and matches(numerals, r"^\d{3}(?:[ .]\d{3}){2,}$").all():
        return True  # phone numbers and IP addresses
    # 12E3 is a code, unless the column shows that it holds measurements.
    return bool(matches(numerals, r"^\d+[eE]\d+$").any() and not matches(numerals, "[-+.,]").any())


def _are_versions(numerals: pa.Array, header: str) -> bool:
    """Version 1.10 is not version 1.1."""
    named = header_words(header)[-1:] in (["version"], ["ver"], ["release"], ["section"], ["firmware"])
    return named and bool(matches(numerals, r"\.").any())


def _mix_currencies(numerals: pa.Array) -> bool:
    priced = numerals.filter(matches(numerals, _CURRENCY))
    first = re.search(_CURRENCY, priced[0].as_py()) if len(priced) else None
    return first is not None and not as_mask(pc.match_substring(priced, first[0])).all()
