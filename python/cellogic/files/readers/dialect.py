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
_LOOKALIKES = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "mac-roman", "cp850")
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(_WESTERN, "cp932", "cp949", "gb18030"),
    *_LOOKALIKES,
)
_SURE, _CLOSE = 4.0, 2.0  # how many times the Western score a lookalike needs to be taken, and to be mentioned
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BEYOND_ASCII, _WORD_START = re.compile(rb'[\x80-\xff][^,;"\t\r\n]*'), re.compile(rb"[A-Za-z0-9]*\Z")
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
    if best not in _LOOKALIKES or _WESTERN not in scores or scores[best] > _SURE * scores[_WESTERN]:
        return best, None
    return _WESTERN, best if scores[best] > _CLOSE * scores[_WESTERN] else None


def _telling(content: bytes) -> bytes:
    """The distinct words with bytes beyond ASCII, which a table's digits would drown. UTF-16 is judged whole."""
    if content.isascii() or content.startswith(_MARKS) or b"\0" in content:
        return content
    runs = islice(_BEYOND_ASCII.finditer(content), _MOST_WORDS)
    words = (_WORD_START.findall(content[max(0, run.start() - 20) : run.start()])[0] + run[0] for run in runs)
    return b" ".join(dict.fromkeys(words)) + b"\n"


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
    """Only dialects that spreadsheets write are scored: with others, a path's backslash passes for an escape."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)

    def score(dialect: SimpleDialect) -> float:
        # P scores even rows, and T cells of known types. Without a floor, T rules out a table of paths or tag lists.
        return float(scores[dialect].P * max(scores[dialect].T or 0, 0.4))

    return str(max(dialects, key=score).delimiter)


def _even_rows(found: list[list[str]]) -> int:
    return max(Counter(len(record) for record in found if len(record) > 1).values(), default=0)


def _are_rows(upper: list[str], lower: list[str], separator: str) -> bool:
    """Whether two records look like rows of a table, and not like "Doe, Jane" or "1,5" cut in two."""
    if not 1 < len(upper) == len(lower) or _COMMA_NUMBER.fullmatch(separator.join(upper)):
        return False
    is_prose = all(field.startswith(" ") for field in upper[1:])
    return not is_prose or (not re.search(r"\d", "".join(upper)) and not all(re.search("[A-Za-z]", f) for f in lower))
