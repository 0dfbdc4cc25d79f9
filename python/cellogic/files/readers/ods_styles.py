"""The cell styles of an OpenDocument spreadsheet."""

import re
from xml.etree.ElementTree import Element

from cellogic.files import marks
from cellogic.files.readers.styled import Style

_OPEN = "{urn:oasis:names:tc:opendocument:xmlns:"
STYLE, TABLE, OFFICE, TEXT = (f"{_OPEN}{name}:1.0}}" for name in ("style", "table", "office", "text"))
_NUMBER, _FORMAT = f"{_OPEN}datastyle:1.0}}", f"{_OPEN}xsl-fo-compatible:1.0}}"

_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0, "pt": 1.0, "pc": 12.0}
_INDENT_POINTS = 10  # one press of LibreOffice's indent button
_FORMAT_CODES = {"year": "yyyy", "month": "mm", "day": "dd", "hours": "hh", "minutes": "mm", "seconds": "ss"}


class Styles:
    """Styles by name, each numbered when it is first used."""

    def __init__(self) -> None:
        self.used: list[Style] = []
        self.hidden_sheets: set[str] = set()
        self._indexes: dict[str, int] = {}
        self._nodes: dict[str, Element] = {}
        self._formats: dict[str, str] = {}

    def add(self, group: Element) -> None:
        for node in group:
            name = node.get(f"{STYLE}name", "")
            if node.get(f"{STYLE}family") == "table-cell":
                self._nodes[name] = node
            elif node.tag.startswith(_NUMBER):
                self._formats[name] = _number_format(node)
            elif node.find(f"{STYLE}table-properties[@{TABLE}display='false']") is not None:
                self.hidden_sheets.add(name)

    def index(self, name: str) -> int:
        if name not in self._indexes:
            self._indexes[name] = len(self.used)
            self.used.append(self._resolved(name))
        return self._indexes[name]

    def _resolved(self, name: str) -> Style:
        lineage: list[Element] = []
        while (node := self._nodes.get(name)) is not None and node not in lineage:
            lineage.append(node)
            name = node.get(f"{STYLE}parent-style-name", "")

        def inherited(path: str, key: str) -> str:
            return next((part.attrib[key] for node in lineage for part in node.iterfind(f"{path}[@{key}]")), "")

        color = inherited(f"{STYLE}table-cell-properties", f"{_FORMAT}background-color").upper()
        names = (node.get(f"{STYLE}display-name") or node.get(f"{STYLE}name") for node in lineage)
        margin = re.fullmatch(r"([\d.]+)(\w+)", inherited(f"{STYLE}paragraph-properties", f"{_FORMAT}margin-left"))
        points = float(margin[1]) * _POINTS.get(margin[2], 0) if margin else 0
        return Style(
            color if re.fullmatch("#[0-9A-F]{6}", color) else None,
            next(filter(marks.is_ours, names), None),
            inherited(f"{STYLE}text-properties", f"{_FORMAT}font-weight") in ("bold", "600", "700", "800", "900"),
            max(1, round(points / _INDENT_POINTS)) if points else 0,
            self._formats.get(inherited(".", f"{STYLE}data-style-name"), "General"),
        )


def _number_format(node: Element) -> str:
    """The nearest format in Excel's notation."""
    code = ""
    for part in node:
        kind = part.tag.removeprefix(_NUMBER)
        if kind == "number":
            places, least = part.get(f"{_NUMBER}decimal-places"), int(part.get(f"{_NUMBER}min-integer-digits", 1))
            if places is None and least <= 1 and len(node) == 1:
                return "General"
            code += "#,##0" if part.get(f"{_NUMBER}grouping") == "true" else "0" * min(max(least, 1), 30)
            code += f".{'0' * min(int(places or 0), 30)}".rstrip(".")
        elif kind in ("text", "currency-symbol") and part.text:
            code += part.text if re.fullmatch("[-%/:., ()]+", part.text) else '"{}"'.format(part.text.replace('"', ""))
        else:
            code += "@" if kind == "text-content" else _FORMAT_CODES.get(kind, "")
    if node.get(f"{_NUMBER}truncate-on-overflow") == "false":
        code = re.sub("hh|mm|ss", r"[\g<0>]", code, count=1)
    return code or "General"
