"""The cell formats of an .xlsx workbook."""

import re
from functools import cached_property
from xml.etree.ElementTree import Element

from cellogic.files import marks
from cellogic.files.number_formats import BUILT_IN_FORMATS
from cellogic.files.readers import palette
from cellogic.files.readers.styled import Style
from cellogic.files.xlsx_package import Package


def read_styles(package: Package) -> list[Style]:
    """The styles by the index that cells use. A plain one comes last, for cells whose index is out of range."""
    if not (part := package.part("styles")):
        return [Style()]
    root = package.xml(part)
    colors = _Colors(package, root)
    fills = dict(enumerate(map(colors.fill, _items(root, "fills", "fill"))))
    bold = {index for index, font in enumerate(_items(root, "fonts", "font")) if _is_on(font.find("{*}b"))}
    own_formats = {_integer(node, "numFmtId"): node.get("formatCode") for node in _items(root, "numFmts", "numFmt")}
    formats = BUILT_IN_FORMATS | own_formats
    named = _items(root, "cellStyles", "cellStyle")
    ours = {_integer(node, "xfId"): node.get("name") for node in named if marks.is_ours(node.get("name"))}
    styles = [
        Style(
            fills.get(_integer(node, "fillId")),
            ours.get(_integer(node, "xfId")),
            _integer(node, "fontId") in bold,
            _integer(node.find("{*}alignment"), "indent"),
            formats.get(_integer(node, "numFmtId")) or "General",
        )
        for node in _items(root, "cellXfs", "xf")
    ]
    return [*styles, Style()]


class _Colors:
    def __init__(self, package: Package, styles: Element) -> None:
        own = (node.get("rgb", "") for node in styles.iterfind("{*}colors/{*}indexedColors/{*}rgbColor"))
        self._indexed = dict(enumerate(palette.INDEXED)) | dict(zip(range(64), own, strict=False))
        self._package = package

    @cached_property
    def _theme(self) -> dict[int, str]:
        theme = dict(enumerate(palette.THEME.values()))
        if part := self._package.part("theme"):
            scheme = self._package.xml(part).find("{*}themeElements/{*}clrScheme")
            for index, name in enumerate(palette.THEME):
                if scheme is not None and (entry := scheme.find(f"{{*}}{name}/*")) is not None:
                    codes = entry.get("lastClr", ""), entry.get("val", "")
                    theme[index] = next((code for code in codes if _rgb(code)), theme[index])
        return theme

    def fill(self, fill: Element) -> str | None:
        if stops := fill.findall("{*}gradientFill/{*}stop/{*}color"):
            return palette.mixed(self._color(stops[0], palette.WHITE), self._color(stops[:2][-1], palette.WHITE), 0.5)
        pattern = fill.find("{*}patternFill")
        if pattern is None or not (share := palette.PATTERNS.get(pattern.get("patternType", "none"))):
            return None
        ink, ground = pattern.find("{*}fgColor"), pattern.find("{*}bgColor")
        if ground is not None and ground.get("indexed") == "64":  # Excel writes this for "automatic"
            ground = None
        return palette.mixed(self._color(ink, palette.BLACK), self._color(ground, palette.WHITE), share)

    def _color(self, node: Element | None, automatic: palette.Rgb) -> palette.Rgb:
        if node is None:
            return automatic
        code = node.get("rgb")
        if "theme" in node.attrib:
            code = self._theme.get(_integer(node, "theme"))
        elif "indexed" in node.attrib and not code:
            code = self._indexed.get(_integer(node, "indexed"))
        return palette.tinted(_rgb(code or "") or automatic, float(node.get("tint") or 0))


def _rgb(code: str) -> bytes | None:
    """Spreadsheets ignore the opacity that may come first."""
    return bytes.fromhex(code[-6:]) if re.fullmatch("#?[0-9A-Fa-f]{6,8}", code) else None


def _items(root: Element, group: str, item: str) -> list[Element]:
    """The entries of a list. One that is given in alternative forms counts once, by its last, most portable form."""
    found = (
        node.findall(f".//{{*}}{item}")[-1:] if node.tag.endswith("}AlternateContent") else [node]
        for node in root.iterfind(f"{{*}}{group}/*")
    )
    return [node for nodes in found for node in nodes]


def _integer(node: Element | None, name: str) -> int:
    return 0 if node is None else int(node.get(name) or 0)


def _is_on(node: Element | None) -> bool:
    return node is not None and node.get("val", "1") not in ("0", "false")
