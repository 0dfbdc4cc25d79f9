"""How a text file is written. chardet ranks the encodings and CleverCSV the separators, and a close call is said."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from cellogic.cells.errors import BadInput

_WESTERN = "cp1252"
# Any bytes pass for one of these, and chardet takes a Western "£" or "é" for one of their letters.
_LOOKALIKES = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "mac-roman", "cp850")
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(_WESTERN, "cp932", "cp949", "gb18030", "big5hkscs"),
    *_LOOKALIKES,
)
_SURE, _CLOSE = 4.0, 1.25  # how many times the Western score a lookalike needs to be taken, and to be mentioned
_FAINT = 0.008  # a lower score comes from no words at all, but from signs such as "€" and "°"
_RIVAL = 0.5  # of the score of any other code page that was taken
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BEYOND_ASCII, _WORD_START = re.compile(rb'[\x80-\xff][^,;"\s]*'), re.compile(rb"[A-Za-z0-9]*\Z")
_MOST_WORDS = 5000
_SEPARATORS = "\t;,|"  # in a tie, the earlier one is less likely to be part of a value
_EMPTY_LINES = re.compile(r"(?<=\n)(?:\r?\n)+")
_COMMA_NUMBER = re.compile(r"\W{0,3}\d[\d. ]*(?:,\d+|(?:,\d{3})+(?:\.\d+)?)\W{0,3}")


class Choice(NamedTuple):
    value: str
    doubt: str | None = None  # the rest of a sentence that begins with a column's name


def decoded(content: bytes, encoding: str | None) -> Choice:
    """The text, without a byte order mark or the Ctrl-Z with which DOS programs end a file."""
    encoding, rival = (encoding, None) if encoding else _encoding(content.removesuffix(b"\x1a"))
    try:
        text = content.decode(encoding)
    except UnicodeError:
        raise BadInput(f"it is not {encoding} text. Name its encoding with encoding= or --encoding.") from None
    is_sure = rival is None or content.decode(rival, "replace") == text
    doubt = f"was read as {encoding}, but may be {rival}. Say which with encoding= or --encoding."
    return Choice(text.removeprefix("\ufeff").removesuffix("\x1a"), None if is_sure else doubt)


def _encoding(content: bytes) -> tuple[str, str | None]:
    """The likeliest encoding, and another if chardet is unsure."""
    import chardet

    sample = _telling(content)
    ranking = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False
    )
    scores = {found["encoding"]: found["confidence"] for found in reversed(ranking)}
    if not (best := ranking[0]["encoding"]):
        raise BadInput("it is not text. Check that its name ends as its format does, or name its --encoding.")
    if best.startswith("utf") or sample.isascii():
        return best, None
    is_close = best in _LOOKALIKES and scores[best] <= _SURE * scores.get(_WESTERN, 0)
    # In a code page of two bytes a letter, "°C" is one. Real words there have several.
    is_stray = best not in _LOOKALIKES and not re.search(r"[^\0-\x7f]{2}", sample.decode(best, "replace"))
    if _WESTERN in scores and (is_close or is_stray or scores[best] < _FAINT):
        best = _WESTERN
    least, text = scores[best] * (_CLOSE if best == _WESTERN else _RIVAL), sample.decode(best, "replace")
    rivals = (name for found in ranking if (name := found["encoding"]) and found["confidence"] > least)
    return best, next((name for name in rivals if sample.decode(name, "replace") != text), None)


def _telling(content: bytes) -> bytes:
    """The distinct words with bytes beyond ASCII, which a table's digits would drown. UTF-16 is judged whole."""
    if content.isascii() or content.startswith(_MARKS) or b"\0" in content:
        return content
    runs = islice(_BEYOND_ASCII.finditer(content), _MOST_WORDS)
    words = (_WORD_START.findall(content[max(0, run.start() - 20) : run.start()])[0] + run[0] for run in runs)
    return b" ".join(dict.fromkeys(words)) + b"\n"


def double_quoted(text: str, sample: str, separator: str | None) -> str | None:
    """The text with its fields in double quotes, if they stand in single ones.

    They do if the rows then come out more even, or if most rows have one and CleverCSV finds that no worse.
    A stray 'word' in quotes, or the apostrophe before '007, is part of its cell.
    """
    every = separator or _SEPARATORS
    trials = {sign: _requoted(sample, sign) for sign in every} if "'" in sample else {}
    if not (scores := {sign: _scores(trial, sign)[sign] for sign, trial in trials.items() if trial != sample}):
        return None
    best = max(scores, key=scores.__getitem__)
    before, after = records(sample, best), records(trials[best], best)
    is_evener = _even_rows(after) > max(_even_rows(records(sample, sign)) for sign in every)
    is_usual = 2 * sum(record not in before for record in after) > len(after) >= 0.7 * len(before)
    is_no_worse = scores[best] >= max(_scores(sample, every).values()) or all(len(record) == 1 for record in after)
    return _requoted(text, best) if is_evener or (is_usual and is_no_worse) else None


def _requoted(text: str, separator: str) -> str:
    """A quote inside a field is doubled, follows a backslash, or is a bare apostrophe within a word."""

    def doubled(field: re.Match[str]) -> str:
        return field[0] if field[1] is None else '"' + re.sub(r"['\\]'", "'", field[1]).replace('"', '""') + '"'

    edge = f"[^{re.escape(separator)}\\r\\n]"
    inside = rf"(?:[^'\\]++|''|\\'(?={edge})|\\|(?<=\w)'(?={edge}))*+"
    return re.sub(rf"""(?<!{edge}) *+(?:'({inside})'|"(?:[^"]++|"")*+")(?!{edge})""", doubled, text)


def separator_of(sample: str) -> Choice:
    """The separator, or "" for a file of one column."""
    # The score falls with each further width of row, so titles and notes that stand apart are kept out of it.
    paragraphs = _EMPTY_LINES.split(sample)
    longest = max(paragraphs, key=lambda text: text.count("\n"))
    is_table = longest.count("\n") > 1 and longest.count('"') % 2 == 0 and len(longest) > 2 * len(sample) / 3
    best = _best_separator(longest if is_table else sample)
    found = records(sample, best)
    rival = max(_SEPARATORS, key=lambda sign: _even_rows(records(sample, sign)))
    if not _even_rows(records(sample, rival)):
        return Choice("")
    may_be_header = len(found[0]) == 1 and len(records(_EMPTY_LINES.split(sample.lstrip())[0], best)) > 1
    if best != "\t" and may_be_header and not any(_are_rows(*pair, best) for pair in pairwise(found)):
        return Choice(
            "",
            f"holds {best!r} in some lines, but its header does not, so the lines were kept whole. "
            f"Confirm that with separator='tab' (--separator tab), or split them with separator={best!r}.",
        )
    if _even_rows(records(sample, rival)) > _even_rows(found):
        return Choice(best, f"was split at {best!r}, but {rival!r} fits too. Say which with separator= or --separator.")
    return Choice(best)


def records(sample: str, separator: str) -> list[list[str]]:
    return [record for record in csv.reader(io.StringIO(sample, newline=""), delimiter=separator) if record]


def _best_separator(sample: str) -> str:
    scores = _scores(sample, _SEPARATORS)
    return max(scores, key=scores.__getitem__)


def _scores(sample: str, separators: str) -> dict[str, float]:
    """Only dialects that spreadsheets write are scored: with others, a path's backslash passes for an escape."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in separators]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    # P scores even rows, and T cells of known types. Without a floor, T rules out a table of paths or tag lists.
    return {str(each.delimiter): float(scores[each].P * max(scores[each].T or 0, 0.4)) for each in dialects}


def _even_rows(found: list[list[str]]) -> int:
    return max(Counter(len(record) for record in found if len(record) > 1).values(), default=0)


def _are_rows(upper: list[str], lower: list[str], separator: str) -> bool:
    """Whether two records look like rows of a table, and not like "Doe, Jane" or "1,5" cut in two."""
    if not 1 < len(upper) == len(lower) or _COMMA_NUMBER.fullmatch(separator.join(upper)):
        return False
    is_prose = all(field.startswith(" ") for field in upper[1:])
    return not is_prose or (not re.search(r"\d", "".join(upper)) and not all(re.search("[A-Za-z]", f) for f in lower))
