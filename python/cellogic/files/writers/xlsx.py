"""Writes a workbook as a patch on the package that it came from, or on an empty one."""

import io
import re
import zipfile
from collections.abc import Sequence

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Grid
from cellogic.cells.sheet import Sheet, valid_name
from cellogic.files.dependence import formulas_read
from cellogic.files.writers import markup
from cellogic.files.writers.archive import SPREADSHEET_TYPE, Archive
from cellogic.files.writers.markup import Node
from cellogic.files.writers.plan import Plan
from cellogic.files.writers.styles import Styles
from cellogic.files.writers.worksheet import patch_worksheet

_WORKBOOK_TYPES = {
    ".xlsx": f"{SPREADSHEET_TYPE}.sheet.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_STALE = (
    "Formulas that read the changed cells keep their stored results until they are recalculated. "
    "Excel does that on opening; in LibreOffice, press Ctrl+Shift+F9."
)


def patched(
    package: bytes | None, before: Sequence[Sheet], after: Sequence[Sheet], suffix: str
) -> tuple[Archive, list[str]]:
    """The package with these sheets in the place of those that were read from it, and notes on what was lost."""
    archive = Archive(package or _empty_package())
    styles, parts = Styles(archive), {entry.name: entry.part for entry in archive.package.sheets}
    notes, read = _set_format(archive, suffix), {sheet.name: sheet for sheet in before if sheet.name in parts}
    if not package:
        styles.create()
    for name in sorted(read.keys() - {sheet.name for sheet in after}):
        _remove_sheet(archive, name, parts[name])
    for sheet in after or [Sheet("Sheet1", Grid())]:
        old = read.get(sheet.name)
        if sheet is old:
            continue
        if old and sheet.is_report and set(old.grid.strips).isdisjoint(sheet.grid.strips):
            _remove_sheet(archive, sheet.name, parts[sheet.name], keep_tab=True)
            old = None
        plan = Plan(old, sheet, archive.package.dates_from_1904)
        if not old:
            parts[sheet.name] = _add_sheet(archive, sheet, sheet.name in read, notes)
        if not old or not plan.is_empty:
            patch_worksheet(archive, styles, parts[sheet.name], plan)
            notes.extend(plan.notes())
        if old and plan.written and any(other.structure.formulas for other in before):
            calculation = markup.child(archive.workbook, "calcPr", _BEFORE_CALCULATION)
            calculation.set("fullCalcOnLoad", "1")
            columns = plan.changed_columns
            if columns and _STALE not in notes and formulas_read(archive.package, sheet.name, columns):
                calculation.set("calcCompleted", "0")  # tells our reader, until a spreadsheet saves the file
                notes.append(_STALE)
    _show_a_sheet(archive)
    return archive, notes


def _tabs(archive: Archive) -> list[Node]:
    return archive.workbook.findall("{*}sheets/{*}sheet")


def _add_sheet(archive: Archive, sheet: Sheet, has_tab: bool, notes: list[str]) -> str:
    part, link = archive.add("worksheet", "worksheets/sheet{}.xml")
    tabs = _tabs(archive)
    if has_tab:
        tab = next(tab for tab in tabs if tab.get("name") == sheet.name)
    else:
        name = valid_name(sheet.name, [tab.get("name", "") for tab in tabs])
        if name != sheet.name:
            notes.append(f"Sheet {sheet.name!r} is saved as {name!r}, since a workbook cannot hold that name.")
        number = max((int(tab.get("sheetId", 0)) for tab in tabs), default=0) + 1
        tab = markup.add(markup.child(archive.workbook, "sheets", ()), "sheet", name=name, sheetId=str(number))
        if sheet.structure.hidden:
            tab.set("state", "hidden")
    tab.set(f"{{{archive.link_namespace}}}id", link)
    return part


def _remove_sheet(archive: Archive, name: str, part: str, *, keep_tab: bool = False) -> None:
    archive.remove(part)
    if chain := archive.package.part("calcChain"):
        archive.remove(chain)
    if keep_tab:
        return
    place, tab = next((place, tab) for place, tab in enumerate(_tabs(archive)) if tab.get("name") == name)
    markup.child(archive.workbook, "sheets", ()).remove(tab)
    quoted = "'" + name.replace("'", "''") + "'"
    reference = re.compile(rf"(?<![\w.'\]])(?:{re.escape(name)}|{re.escape(quoted)})!")
    for names in archive.workbook.findall("{*}definedNames"):
        for node in list(names):  # a name that is local to a sheet knows it by its place among the tabs
            node.text, owner = reference.sub("#REF!", node.text or ""), int(node.get("localSheetId", -1))
            if owner == place:
                names.remove(node)
            elif owner > place:
                node.set("localSheetId", str(owner - 1))
        if not len(names):
            archive.workbook.remove(names)
    for view in archive.workbook.iterfind("{*}bookViews/{*}workbookView"):
        for key in ("activeTab", "firstSheet"):
            if (shown := int(view.get(key, 0))) and shown >= place:
                view.set(key, str(shown - 1))


def _show_a_sheet(archive: Archive) -> None:
    tabs = _tabs(archive)
    if tabs and all(tab.get("state", "visible") != "visible" for tab in tabs):
        tabs[0].set("state", "visible")


def _set_format(archive: Archive, suffix: str) -> list[str]:
    """Excel refuses a file whose ending and declared type disagree, and an .xlsx file with macros."""
    package, notes = archive.package, []
    if archive.content_type(package.workbook_part) != _WORKBOOK_TYPES[suffix] and (
        suffix == ".xlsm" or archive.content_type(package.workbook_part)
    ):
        archive.declare(package.workbook_part, _WORKBOOK_TYPES[suffix])
    if suffix == ".xlsx":
        if any(link.kind.endswith("Macrosheet") for link in package.workbook_links):
            raise BadInput("This workbook has macro sheets, which an .xlsx file cannot hold. Save it as .xlsm.")
        if macros := package.part("vbaProject"):
            archive.remove(macros)
            notes.append("An .xlsx file cannot hold macros, so they are left out. Save as .xlsm to keep them.")
        for node in archive.content_types.findall("{*}Default"):  # some programs declare these parts by their ending
            if "macroEnabled" in node.get("ContentType", ""):
                node.set("ContentType", _WORKBOOK_TYPES[suffix])
            elif macros and node.get("ContentType", "").endswith("vbaProject"):
                node.set("ContentType", f"{SPREADSHEET_TYPE}.printerSettings")  # the other parts that end in .bin
    return notes


def _empty_package() -> bytes:
    base = "http://schemas.openxmlformats.org/package/2006"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{base}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_WORKBOOK_TYPES[".xlsx"]}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{base}/relationships">'
        f'<Relationship Id="rId1" Type="{markup.LINKS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{markup.MAIN}" xmlns:r="{markup.LINKS}">'
        "<bookViews><workbookView/></bookViews><sheets/></workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{base}/relationships"/>',
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, xml in parts.items():
            member = zipfile.ZipInfo(name)  # dated 1980, so that the same sheets give the same bytes
            member.create_system = 0
            archive.writestr(member, markup.DECLARATION + xml)
    return content.getvalue()
