"""A package with some parts changed. The others are copied as they are, still compressed."""

import copy
import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterable
from itertools import count
from typing import BinaryIO

from cellogic.files.writers import markup
from cellogic.files.writers.markup import Node
from cellogic.files.xlsx_package import Package

SPREADSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"

_LOCAL_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of the name and the extra field
_UTF8_NAME = 0x800
_COMPRESSION = 2  # much quicker than the default level, for a somewhat larger file


class Archive:
    def __init__(self, content: bytes) -> None:
        self.package = Package(content)
        self._content = memoryview(content)
        self._written: dict[str, tuple[zipfile.ZipInfo, memoryview]] = {}
        self._trees: dict[str, tuple[Node, bytes]] = {}
        self._removed: set[str] = set()

    def tree(self, part: str) -> Node:
        """A part's XML, to edit in place. It is stored anew only if it comes to differ."""
        if part not in self._trees:
            root = markup.parse(self.package.zip.read(part))
            self._trees[part] = root, markup.serialized(root)
        return self._trees[part][0]

    def put_tree(self, part: str, root: Node) -> None:
        self._trees[part] = root, b""

    def put(self, part: str, chunks: Iterable[bytes]) -> None:
        """Store a part, which is compressed as it comes."""
        member, packer, packed = zipfile.ZipInfo(part), zlib.compressobj(_COMPRESSION, wbits=-15), bytearray()
        member.compress_type, member.CRC, member.create_system = zipfile.ZIP_DEFLATED, 0, 0
        for chunk in chunks:
            member.CRC = zlib.crc32(chunk, member.CRC)
            member.file_size += len(chunk)
            packed += packer.compress(chunk)
        packed += packer.flush()
        self._written[part] = member, memoryview(packed)

    @property
    def content_types(self) -> Node:
        if not (part := self.package.find("[Content_Types].xml")):
            raise zipfile.BadZipFile("no list of content types")
        return self.tree(part)

    @property
    def workbook(self) -> Node:
        return self.tree(self.package.workbook_part)

    @property
    def _workbook_links(self) -> Node:
        return self.tree(self.package.links_part(self.package.workbook_part) or "")

    @property
    def link_namespace(self) -> str:
        """Of the attribute that names a relationship. It also begins each relationship's type."""
        strict = "purl.oclc.org" in str(self.workbook.tag)
        return markup.STRICT_LINKS if strict else markup.LINKS

    def add(self, kind: str, pattern: str) -> tuple[str, str]:
        """Declare a new part of the workbook, named by filling the pattern with a number. Gives its name and link."""
        folder, links = posixpath.dirname(self.package.workbook_part), self._workbook_links
        declared = {node.get("PartName", "").lower() for node in self.content_types}
        for number in count(1):
            target = pattern.format(number if number > 1 or kind == "worksheet" else "")
            part = posixpath.join(folder, target)
            if not self.package.find(part) and (kind != "worksheet" or f"/{part.lower()}" not in declared):
                break
        ids = {node.get("Id") for node in links}
        link_id = next(f"rId{number}" for number in count(1) if f"rId{number}" not in ids)
        markup.add(links, "Relationship", Id=link_id, Type=f"{self.link_namespace}/{kind}", Target=target)
        self.declare(part, f"{SPREADSHEET_TYPE}.{kind}+xml")
        return part, link_id

    def declare(self, part: str, content_type: str) -> None:
        node = self._override(part)
        if node is None:
            node = markup.add(self.content_types, "Override", PartName=f"/{part}")
        node.set("ContentType", content_type)

    def content_type(self, part: str) -> str:
        node = self._override(part)
        return "" if node is None else node.get("ContentType", "")

    def _override(self, part: str) -> Node | None:
        return next((n for n in self.content_types if self._names(n.get("PartName", ""), part)), None)

    def _names(self, name: str, part: str) -> bool:
        return name == f"/{part}" or (bool(name) and self.package.find(name) == part)

    def remove(self, part: str) -> None:
        """Take a part out of the workbook, with every part that only it leads to."""
        if part in self._removed:
            return
        ids = {link.id for link in self.package.workbook_links if link.part == part}
        for node in [node for node in self._workbook_links if node.get("Id") in ids]:
            self._workbook_links.remove(node)
        before = self._reachable()
        self._removed.add(part)
        for lost in before - self._reachable():
            self._removed.update([lost, self.package.links_part(lost) or lost])
            if (override := self._override(lost)) is not None:
                self.content_types.remove(override)

    def _reachable(self) -> set[str]:
        seen, waiting = {""}, [""]
        while waiting:
            found = {link.part for link in self.package.links(waiting.pop())} - seen - self._removed
            seen |= found
            waiting.extend(found)
        return seen

    def write(self, file: BinaryIO) -> None:
        for part, (root, original) in self._trees.items():
            if (xml := markup.serialized(root)) != original:
                self.put(part, [xml])
        members = {member.filename: (member, self._packed(member)) for member in self.package.zip.infolist()}
        with zipfile.ZipFile(file, "w") as archive:
            for part, (member, packed) in (members | self._written).items():
                if part not in self._removed:
                    _append(archive, member, packed)

    def _packed(self, member: zipfile.ZipInfo) -> memoryview:
        start = member.header_offset + _LOCAL_HEADER.size
        start += sum(_LOCAL_HEADER.unpack_from(self._content, member.header_offset))
        return self._content[start : start + member.compress_size]


def _append(archive: zipfile.ZipFile, member: zipfile.ZipInfo, packed: memoryview) -> None:
    """zipfile has no call that takes compressed bytes, so this does what its `mkdir` does, with content."""
    assert archive.fp is not None
    member = copy.copy(member)
    member.flag_bits &= _UTF8_NAME  # the sizes go in the header, and not after the data
    member.extra, member.compress_size, member.header_offset = b"", len(packed), archive.fp.tell()
    archive.fp.write(member.FileHeader())
    archive.fp.write(packed)
    archive.filelist.append(member)
    archive.start_dir = archive.fp.tell()
