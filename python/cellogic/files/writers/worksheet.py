"""Patches one worksheet, with the table objects and the filter that belong to it."""

import io
import re
from collections.abc import Iterator
from itertools import count

from lxml import etree

from cellogic.cells.address import MAX_COLUMN, Area, column_letters, parse_area
from cellogic.cells.errors import BadInput
from cellogic.files.writers import markup
from cellogic.files.writers.archive import Archive
from cellogic.files.writers.columns import patch_columns
from cellogic.files.writers.markup import Node
from cellogic.files.writers.new_columns import widened
from cellogic.files.writers.plan import Plan
from cellogic.files.writers.rows import RowPatcher
from cellogic.files.writers.sheet_text import SheetText
from cellogic.files.writers.styles import Styles

_FILTER = re.compile(r"""(<(?:[\w.-]+:)?autoFilter\b[^>]*?\sref\s*=\s*["'])([A-Z0-9:]+)""")


def patch_worksheet(archive: Archive, styles: Styles, part: str, plan: Plan) -> None:
    with _blank_sheet(archive, plan, styles.unfilled()) if plan.is_new else archive.package.open(part) as stream:
        archive.put(part, (text.encode() for text in _patched(archive, styles, SheetText(stream), plan)))
    if plan.written and not plan.is_new:
        for link in archive.package.links(part):
            if link.kind == "table":
                _patch_table(archive.tree(link.part), plan)


def _blank_sheet(archive: Archive, plan: Plan, style: int) -> io.BytesIO:
    merged = "".join(f'<mergeCell ref="{area}"/>' for area in plan.sheet.structure.merged)
    columns = f'<cols><col min="1" max="{MAX_COLUMN}" width="9" style="{style}"/></cols>' if style else ""
    content = f'<dimension ref="A1"/>{columns}<sheetData/>{f"<mergeCells>{merged}</mergeCells>" if merged else ""}'
    return io.BytesIO(f'<worksheet xmlns="{etree.QName(archive.workbook).namespace}">{content}</worksheet>'.encode())


def _patched(archive: Archive, styles: Styles, text: SheetText, plan: Plan) -> Iterator[str]:
    shell = markup.parse(text.shell)
    _extend_dimension(shell, plan.area)
    rows = RowPatcher(plan, styles, text.prefix, patch_columns(shell, plan, styles))
    yield markup.serialized(shell).decode().rpartition("/>")[0] + ">"  # the shell ends with its empty sheetData
    yield from rows.patched(text.blocks())
    yield _FILTER.sub(lambda found: found[1] + _widened_filter(archive, found[2], plan), text.tail)
    if rows.lost_formulas and (chain := archive.package.part("calcChain")):
        archive.remove(chain)  # Excel rebuilds a missing chain, and calls a file with a stale one corrupt


def _extend_dimension(shell: Node, changed: Area | None) -> None:
    node = shell.find("{*}dimension")
    if node is not None and changed:
        try:
            old = parse_area(node.get("ref", ""))
        except BadInput:
            shell.remove(node)  # it is optional, and some readers stop where it says
            return
        corners = *map(min, old[:2], changed[:2]), *map(max, old[2:], changed[2:])
        if corners != old:
            node.set("ref", str(Area(*corners)))


def _widened_filter(archive: Archive, ref: str, plan: Plan) -> str:
    if not plan.new_columns or (area := widened(parse_area(ref), plan.new_columns)) == parse_area(ref):
        return ref
    names = [sheet.get("name") for sheet in archive.workbook.iterfind("{*}sheets/{*}sheet")]
    for node in archive.workbook.iterfind("{*}definedNames/{*}definedName[@name='_xlnm._FilterDatabase']"):
        if node.get("localSheetId") == str(names.index(plan.name)):
            cells = f"${column_letters(area.left)}${area.top}:${column_letters(area.right)}${area.bottom}"
            node.text = f"{(node.text or '').rpartition('!')[0]}!{cells}"
    return str(area)


def _patch_table(table: Node, plan: Plan) -> None:
    """Take in the new columns, and keep the column names equal to the headers, as Excel demands."""
    old, listed = parse_area(table.get("ref", "")), table.find("{*}tableColumns")
    if listed is None:
        return
    columns, area, has_header = listed.findall("{*}tableColumn"), old, table.get("headerRowCount") != "0"
    names = [node.get("name", "") for node in columns]
    for _, column in plan.written_in(old._replace(bottom=old.top)) if has_header else ():
        header = plan.sheet.grid.value(old.top, column)
        if header is not None and column - old.left < len(columns):
            columns[column - old.left].set("name", _column_name(header))
    if table.get("tableType", "worksheet") != "worksheet":  # a query decides which columns its table has
        return
    for column in widened(old, plan.new_columns).columns[len(old.columns) :]:
        header = plan.sheet.grid.value(old.top, column) if has_header else f"Column{len(names) + 1}"
        if not isinstance(header, str) or _column_name(header).lower() in map(str.lower, names):
            break
        ids = {node.get("id") for node in listed}
        names.append(_column_name(header))
        node = markup.add(listed, "tableColumn", id=next(str(n) for n in count(1) if str(n) not in ids), name=names[-1])
        listed.insert(len(names) - 1, node)
        area = area._replace(right=column)
    if area != old:
        listed.set("count", str(len(names)))
        for node in (table, *table.iterfind("{*}autoFilter[@ref]")):
            node.set("ref", str(parse_area(node.get("ref", ""))._replace(right=area.right)))


def _column_name(header: object) -> str:
    return markup.coded(str(header)).replace("\n", "_x000a_")
