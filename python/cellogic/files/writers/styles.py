"""The styles part. Records are only ever appended, so every cell that is not rewritten keeps its look."""

import copy
from functools import cached_property

from lxml import etree

from cellogic.files import marks
from cellogic.files.marks import Look
from cellogic.files.number_formats import BUILT_IN_FORMATS, format_kind
from cellogic.files.writers import markup
from cellogic.files.writers.archive import Archive
from cellogic.files.writers.contents import Need
from cellogic.files.writers.markup import Node

Repaint = tuple[Look, Look]  # the look to give, and the one that the cell had

_SECTIONS = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles")
_PLAIN = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"'
_NO_FILL = '<fill><patternFill patternType="none"/></fill>'
# The records that spreadsheets take for granted. Excel ignores what the first two fills say.
_DEFAULTS = {
    "numFmts": "",
    "fonts": '<font><sz val="11"/><name val="Calibri"/><family val="2"/></font>',
    "fills": f'{_NO_FILL}<fill><patternFill patternType="gray125"/></fill>',
    "borders": "<border><left/><right/><top/><bottom/><diagonal/></border>",
    "cellStyleXfs": f"{_PLAIN}/>",
    "cellXfs": f'{_PLAIN} xfId="0"/>',
    "cellStyles": '<cellStyle name="Normal" xfId="0" builtinId="0"/>',
}
_FIRST_CUSTOM_FORMAT = 164


class _Records:
    """One list of the styles part. Adding a record that is there already gives its index."""

    def __init__(self, root: Node, section: str) -> None:
        self._node = markup.child(root, section, _SECTIONS[: _SECTIONS.index(section)])
        self.items = [_chosen(item) for item in self._node]
        self._known = {_signature(item): index for index, item in reversed(list(enumerate(self.items)))}
        for default in list(self.parse(f"<list>{_DEFAULTS[section]}</list>"))[len(self.items) :]:
            self.append(default)

    def parse(self, xml: str) -> Node:
        namespace = etree.QName(self._node).namespace or ""
        return markup.parse(f'<root xmlns="{namespace}">{xml}</root>')[0]

    def copy(self, index: int | str | None) -> Node:
        position = int(index or 0)
        return copy.deepcopy(self.items[position if 0 <= position < len(self.items) else 0])

    def index(self, item: Node) -> str:
        if (signature := _signature(item)) not in self._known:
            self.append(item)
        return str(self._known[signature])

    def append(self, item: Node) -> str:
        self._known.setdefault(_signature(item), len(self.items))
        self.items.append(item)
        self._node.append(item)
        self._node.set("count", str(len(self.items)))
        return str(len(self.items) - 1)


class Styles:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._sections: dict[str, _Records] = {}
        self._derived: dict[tuple[int, int | None, Need | None, Repaint | None], int] = {}

    def create(self) -> None:
        """Give the package a styles part even if no cell needs one, since some programs do."""
        self._section("cellXfs")

    def unfilled(self) -> int:
        """The format for the cells of a new sheet: the first, unless some program gave that one a fill."""
        formats = self._section("cellXfs")
        if not self._is_filled((record := formats.copy(0)).get("fillId")):
            return 0
        record.attrib.update({"fillId": self._fill_id(None), "applyFill": "1"})
        return int(formats.index(record))

    def derived(self, style: int, neighbor: int | None, need: Need | None, repaint: Repaint | None) -> int:
        """The index of a cell format that differs from `style` only as far as asked."""
        key = style, neighbor, need, repaint
        found = self._derived.get(key)
        if found is None:
            found = self._derived[key] = self._derive(*key)
        return found

    def _derive(self, style: int, neighbor: int | None, need: Need | None, repaint: Repaint | None) -> int:
        if not neighbor and not repaint and need in (None, Need()):
            return style
        formats = self._section("cellXfs")
        record = formats.copy(style)
        before = _signature(record)
        if neighbor:
            record = self._like(formats.copy(neighbor), record, repaint[0].color if repaint else None)
        if need:
            self._suit(record, need)
        if repaint:
            self._repaint(record, *repaint)
        return style if _signature(record) == before else int(formats.index(record))

    def _like(self, record: Node, own: Node, color: str | None) -> Node:
        """A neighbor's font, border and alignment. Its fill, mark and number format speak of its own values."""
        if marks.is_ours(name := self._style_names().get(record.get("xfId", "0"), "")) and "-filled." in name:
            self._set_font(record, "i", marks.own(name).italic)
        if color is None and record.get("fillId", "0") != own.get("fillId", "0"):
            self._set_font(record, "color", False)  # white letters need the fill behind them
        for key in ("fillId", "numFmtId", "xfId"):
            record.set(key, own.get(key, "0"))
        record.attrib.pop("quotePrefix", None)
        return record

    def _suit(self, record: Node, need: Need) -> None:
        if need.insists or (need.kind != "any" and self._format_kind(record.get("numFmtId", "0")) != need.kind):
            number = self._format_id(need.number_format)
            if number != record.get("numFmtId", "0"):
                record.attrib.update({"numFmtId": number, "applyNumberFormat": "1"})
        if need.quoted:
            record.set("quotePrefix", "1")
        if need.bold:
            self._set_font(record, "b", True)
        if need.wrapped:
            markup.child(record, "alignment", ()).attrib.update({"wrapText": "1", "vertical": "top"})
            record.set("applyAlignment", "1")

    def _repaint(self, record: Node, look: Look, was: Look) -> None:
        if look.color != was.color:  # otherwise a theme color stays one
            record.attrib.update({"fillId": self._fill_id(look.color), "applyFill": "1"})
        own = self._own(record, was) if look.style or was.style else marks.Own()
        if look.italic or was.italic:
            self._set_font(record, "i", look.italic or own.italic)
        if look.style:
            record.set("xfId", self._named_style(look.style + own.ending, look))
        elif was.style:
            numbers = (number for number, name in self._style_names().items() if marks.digest(name) == own.style)
            record.set("xfId", next(numbers, "0"))

    def _own(self, record: Node, was: Look) -> marks.Own:
        """The italics and the named style that the user gave a cell. Only a mark that sets italics hides the user's."""
        number = record.get("xfId", "0")
        name = self._style_names().get(number, "")
        kept = marks.own(name)
        slant = self._section("fonts").copy(record.get("fontId")).find("{*}i")
        italic = kept.italic if was.italic else slant is not None and markup.is_on(slant.get("val", "1"))
        return marks.Own(italic, kept.style if marks.is_ours(name) or number == "0" else marks.digest(name))

    def _style_names(self) -> dict[str, str]:
        return {item.get("xfId", "0"): item.get("name", "") for item in self._section("cellStyles").items}

    def _set_font(self, record: Node, feature: str, on: bool) -> None:
        fonts = self._section("fonts")
        font = fonts.copy(record.get("fontId"))
        if on:
            markup.child(font, feature, ["b"]).attrib.pop("val", None)
        elif (node := font.find(f"{{*}}{feature}")) is not None:
            font.remove(node)
        record.attrib.update({"fontId": fonts.index(font), "applyFont": "1"})

    def _is_filled(self, number: str | None) -> bool:
        pattern = self._section("fills").copy(number).find("{*}patternFill")
        return pattern is None or pattern.get("patternType", "none") != "none"

    def _fill_id(self, color: str | None) -> str:
        fills = self._section("fills")
        if color is None:
            return fills.index(fills.parse(_NO_FILL)) if self._is_filled("0") else "0"
        colors = f'<fgColor rgb="FF{color[1:]}"/><bgColor indexed="64"/>'
        return fills.index(fills.parse(f'<fill><patternFill patternType="solid">{colors}</patternFill></fill>'))

    def _named_style(self, name: str, look: Look) -> str:
        names, formats = self._section("cellStyles"), self._section("cellStyleXfs")
        for item in names.items:
            if item.get("name", "").lower() == name.lower():
                return item.get("xfId", "0")
        record = formats.copy(0)
        self._repaint(record, look._replace(style=None), Look())
        number = formats.append(record)  # each name needs a record of its own
        entry = names.parse("<cellStyle/>")
        entry.attrib.update({"name": name, "xfId": number})
        names.append(entry)
        return number

    def _format_codes(self) -> dict[str, str]:
        return {n.get("numFmtId", ""): n.get("formatCode", "") for n in self._root.iterfind("{*}numFmts/{*}numFmt")}

    def _format_kind(self, number: str) -> str:
        """The kind of `Need` that a number format suits."""
        code = self._format_codes().get(number, BUILT_IN_FORMATS.get(int(number), "0"))
        if code.lower() in ("general", "@"):
            return "none"
        return "clock" if (kind := format_kind(code)) in ("time", "duration") else kind

    def _format_id(self, code: str | None) -> str:
        if code is None or code.lower() == "general":
            return "0"
        code = markup.coded(code)
        if known := next((number for number, other in self._format_codes().items() if other == code), None):
            return known
        taken = [int(node.get("numFmtId", 0)) for node in self._root.iter("{*}numFmt")]  # conditional formats too
        number, formats = str(max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1), self._section("numFmts")
        entry = formats.parse("<numFmt/>")
        entry.attrib.update({"numFmtId": number, "formatCode": code})
        formats.append(entry)
        return number

    def _section(self, name: str) -> _Records:
        root = self._root
        if name not in self._sections:
            self._sections[name] = _Records(root, name)
        return self._sections[name]

    @cached_property
    def _root(self) -> Node:
        if part := self._archive.package.part("styles"):
            root = self._archive.tree(part)
        else:
            root = markup.parse(f'<styleSheet xmlns="{etree.QName(self._archive.workbook).namespace}"/>')
            self._archive.put_tree(self._archive.add("styles", "styles{}.xml")[0], root)
        for section in ("fonts", "fills", "borders") if part else _SECTIONS[1:]:  # a cell format points into these
            self._sections[section] = _Records(root, section)
        return root


def _chosen(item: Node) -> Node:
    """Some programs offer a record in several dialects, of which the fallback is the standard one."""
    fallback = item.find("{*}Fallback/*") if markup.name(item) == "AlternateContent" else None
    return item if fallback is None else fallback


def _signature(item: Node) -> tuple[object, ...]:
    return tuple((node.tag, *sorted(node.items())) for node in item.iter())
