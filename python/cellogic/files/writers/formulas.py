"""Formula text as a file stores it."""

import re

from cellogic.cells.address import MAX_COLUMN, MAX_ROW, column_letters, column_number

# Strings, quoted sheet names and table references, in which nothing is a function or a cell.
_LITERAL = r""""[^"]*"|'[^']*'|\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]"""
_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
_REFERENCE = re.compile(rf"{_LITERAL}|(?<![\w.$])({_COLUMN}{_ROW}|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(!\[])")

# Functions newer than Excel 2007, which a file names with a prefix.
_NEWER = (
    r"CONCAT|DAYS|IFNA|IFS|ISOWEEKNUM|MAXIFS|MINIFS|NUMBERVALUE|SWITCH|TEXTAFTER|TEXTBEFORE|TEXTJOIN|XLOOKUP|XMATCH|XOR|"
    r"(?:CEILING|FLOOR)\.MATH|MODE\.SNGL|(?:PERCENTILE|PERCENTRANK|QUARTILE)\.(?:INC|EXC)|RANK\.(?:EQ|AVG)|"
    r"(?:STDEV|VAR|COVARIANCE)\.[SP]"
)
_NEWER_CALL = re.compile(rf"{_LITERAL}|(?<![\w.])({_NEWER})\(")


def stored(formula: str) -> str:
    """
    >>> stored('=MAXIFS(A:A,B:B,"IFS(")')
    '_xlfn.MAXIFS(A:A,B:B,"IFS(")'
    """
    return _NEWER_CALL.sub(lambda found: f"_xlfn.{found[0]}" if found[1] else found[0], formula.removeprefix("="))


def moved(formula: str, down: int, right: int) -> str:
    """The formula as it reads when copied to another cell.

    >>> moved("LOG10(A1)+$B2+SUM(C:$D,'Q1 A1'!E$5)", 2, 1)
    "LOG10(B3)+$B4+SUM(D:$D,'Q1 A1'!F$5)"
    """

    def step(found: re.Match[str]) -> str:
        if found[0].startswith("$"):
            return found[0]
        if found[0].isdigit():
            return str((int(found[0]) + down - 1) % MAX_ROW + 1)
        return column_letters((column_number(found[0]) + right - 1) % MAX_COLUMN + 1)

    def reference(found: re.Match[str]) -> str:
        is_name = any(column_number(letters) > MAX_COLUMN for letters in re.findall("[A-Za-z]+", found[1] or ""))
        return re.sub(r"\$?(?:[A-Za-z]+|[0-9]+)", step, found[1]) if found[1] and not is_name else found[0]

    return _REFERENCE.sub(reference, formula)
