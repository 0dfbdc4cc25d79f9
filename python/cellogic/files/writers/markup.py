"""Edits to XML that keep its prefixes and namespace declarations, on which Excel depends."""

import re
from collections.abc import Sequence

from lxml import etree

Node = etree._Element

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

_NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
# Spreadsheets read _x0007_ as a character, so text that looks like that has its own underscore escaped.
_NEEDS_CODE = re.compile(rf"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")
_NEEDS_CARE = re.compile(rf"[&<>\r_{_NOT_XML}]")


def parse(xml: bytes | str) -> Node:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(xml, parser)


def serialized(root: Node) -> bytes:
    return (DECLARATION + etree.tostring(root, encoding="unicode")).encode()


def name(node: Node) -> str:
    return str(node.tag).rpartition("}")[2]


def add(parent: Node, tag: str, /, **attributes: str) -> Node:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)


def child(parent: Node, tag: str, after: Sequence[str]) -> Node:
    """The child of this name. A missing one is made where the schema wants it: behind all those named in `after`."""
    node = parent.find(f"{{*}}{tag}")
    if node is None:
        place = max((n + 1 for n, other in enumerate(parent) if name(other) in after), default=0)
        node = add(parent, tag)
        parent.insert(place, node)
    return node


def is_on(flag: str | None) -> bool:
    return flag in ("1", "true")


def coded(text: str) -> str:
    """Text with the characters that XML cannot hold in the spreadsheet's own notation.

    >>> coded("bell\\a _x0041_")
    'bell_x0007_ _x005F_x0041_'
    """
    return _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def escaped(text: str) -> str:
    """Text as the content of an element."""
    if not _NEEDS_CARE.search(text):
        return text
    return coded(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def attribute(key: str) -> re.Pattern[str]:
    """Finds an attribute in the text of a tag, with the space before it. Group 1 is its value."""
    return re.compile(rf"""\s{key}\s*=\s*["']([^"']*)["']""")
