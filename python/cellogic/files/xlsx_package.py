"""The zip of an .xlsx or .xlsm file, and the parts in it. Parts are found through relationships, never by name."""

import io
import posixpath
import zipfile
from functools import cached_property
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cellogic.cells.errors import BadInput
from cellogic.files import limits


class Link(NamedTuple):
    """A relationship from one part to another."""

    id: str
    kind: str  # the last word of its type, the same in strict and transitional files: "worksheet", "styles", ...
    part: str  # the target's name in the zip


class SheetEntry(NamedTuple):
    name: str
    part: str
    hidden: bool


class Package:
    """Parts go by their names in `zip`. Search their XML with `{*}`, since strict files use other namespaces."""

    def __init__(self, content: bytes) -> None:
        self.zip = zipfile.ZipFile(io.BytesIO(content))
        # zipfile never unpacks more than a member declares, so the declared sizes can be trusted.
        limits.check_bytes(sum(member.file_size for member in self.zip.infolist()), "unpacked, it")
        self._names = {_folded(name): name for name in self.zip.namelist()}

    def find(self, name: str) -> str | None:
        """The part's name as the zip spells it, which may differ in case and slashes. None if it is missing."""
        return self._names.get(_folded(name)) or self._names.get(_folded(unquote(name)))

    def open(self, part: str) -> IO[bytes]:
        return self.zip.open(part)

    def xml(self, part: str) -> Element:
        limits.check_bytes(self.zip.getinfo(part).file_size, f"its part {part}", limits.MAX_PART_BYTES)
        return ElementTree.fromstring(self.zip.read(part))

    def links_part(self, part: str) -> str | None:
        """The part that lists the relationships of this one. The package itself is the part ""."""
        folder, name = posixpath.split(_slashed(part))
        return self.find(posixpath.join(folder, "_rels", f"{name}.rels"))

    def links(self, part: str) -> list[Link]:
        """The relationships of a part to others that are in the zip."""
        listing, links = self.links_part(part), []
        for node in self.xml(listing) if listing else ():
            path = posixpath.join("/", posixpath.dirname(_slashed(part)), node.get("Target", "").replace("\\", "/"))
            if node.get("TargetMode") != "External" and (target := self.find(posixpath.normpath(path))):
                links.append(Link(node.get("Id", ""), node.get("Type", "").rpartition("/")[2], target))
        return links

    @cached_property
    def workbook_part(self) -> str:
        named = (link.part for link in self.links("") if link.kind == "officeDocument")
        part = next(named, None) or self.find("xl/workbook.xml") or self.find("xl/workbook.bin")
        if part and part.endswith(".bin"):
            raise BadInput("it is a binary workbook (.xlsb). Save it as .xlsx.")
        if not part or not self.xml(part).tag.endswith("workbook"):
            raise BadInput("it is a zip archive that holds no workbook.")
        return part

    @cached_property
    def workbook(self) -> Element:
        return self.xml(self.workbook_part)

    @cached_property
    def workbook_links(self) -> list[Link]:
        return self.links(self.workbook_part)

    def part(self, kind: str) -> str | None:
        """The workbook's "styles", "sharedStrings", "theme" or "calcChain" part, if it has one."""
        return next((link.part for link in self.workbook_links if link.kind == kind), None)

    @cached_property
    def sheets(self) -> list[SheetEntry]:
        """The worksheets in tab order, without chart, dialog and macro sheets."""
        links, sheets = {link.id: link for link in self.workbook_links}, []
        for node in self.workbook.iterfind("{*}sheets/{*}sheet"):
            name, link_id = node.get("name", ""), next((v for key, v in node.items() if key.endswith("}id")), "")
            if link_id and link_id not in links:
                raise BadInput(f"it is damaged: the cells of sheet {name!r} are missing.")
            if link_id and links[link_id].kind == "worksheet":
                sheets.append(SheetEntry(name, links[link_id].part, node.get("state", "visible") != "visible"))
        return sheets

    @cached_property
    def dates_from_1904(self) -> bool:
        return any(node.get("date1904") in ("1", "true") for node in self.workbook.iterfind("{*}workbookPr"))


def _slashed(name: str) -> str:
    return name.replace("\\", "/").lstrip("/")


def _folded(name: str) -> str:
    return _slashed(name).lower()
