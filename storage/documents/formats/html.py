"""HTML, with as much of CSS as it takes to tell hidden text."""

import re
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext, suppress

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from lxml.html import fragment_fromstring
from soupsieve import SelectorSyntaxError

from storage.documents.formats._equations import linear
from storage.documents.formats._numbering import numeral, whole
from storage.documents.formats.content import Content, Look, shade_of
from storage.documents.kinds import decode
from storage.documents.limits import Limits

_SKIPPED = re.compile("head|title|script|style|template|noscript|nav|svg|del|rt|button|select")
_BLOCK = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[dt]|blockquote|pre|section|article|main|aside|header|footer|hr|table|(?:fig)?caption"
)
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "rem": 12, "in": 72, "cm": 28, "mm": 2.8}
_RISES = {"sup": 1, "sub": -1}
_HIDING = re.compile(
    r"display:none|visibility:hidden|opacity:0?\.?0+\d?|color:(?:transparent|rgba\(.*,0\))|mso-hide:all"
    r"|(?:left|top|text-indent|margin-left):-\d{4,}\w*"
)


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return from_html(decode(name, data))


def from_html(html: str) -> Content:
    soup = BeautifulSoup(html, "lxml")
    content = Content()
    _walk(soup, Look(), _sheet_styles(soup), content)
    content.end_paragraph()
    return content


def _walk(tag: Tag, look: Look, styles: dict[int, str], content: Content) -> None:
    look = _styled(tag, look, f"{styles.get(id(tag), '')};{tag.get('style', '')}")
    if is_block := _BLOCK.fullmatch(tag.name):
        content.end_paragraph()
    if tag.name == "br":
        content.write("\n", look)
    if tag.name == "tr":
        content.start_row()
    if tag.name == "math":
        content.write(linear(fragment_fromstring(str(tag))), look)
        return
    count = whole(tag.get("start"), 1) - 1
    with _container(tag, content):
        for child in tag.children:
            if isinstance(child, Tag) and (tag.name, child.name) == ("ol", "li"):
                count = whole(child.get("value"), count + 1)
                content.write_label(f"{numeral(count, str(tag.get('type', '1')))}.")
                _walk(child, look, styles, content)
                content.write_label("")
            elif isinstance(child, Tag) and not _is_skipped(child):
                _walk(child, look, styles, content)
            elif type(child) is NavigableString:
                content.write(str(child) if tag.name == "pre" else re.sub(r"\s+", " ", child), look)
    if is_block:
        content.end_paragraph()


def _is_skipped(tag: Tag) -> bool:
    # LibreOffice saves a page's running head and foot under these titles.
    return bool(_SKIPPED.fullmatch(tag.name)) or tag.get("title") in ("header", "footer")


def _container(tag: Tag, content: Content) -> AbstractContextManager[None]:
    if tag.name in ("td", "th"):
        return content.cell(whole(tag.get("colspan"), 1), whole(tag.get("rowspan"), 1))
    return content.table() if tag.name == "table" else nullcontext()


def _sheet_styles(soup: BeautifulSoup) -> dict[int, str]:
    """The declarations that style sheets give each element, in their order. Rules for other media are left out."""
    css = re.sub(r"/\*.*?\*/|<!--|-->", "", "".join(tag.get_text() for tag in soup("style")), flags=re.DOTALL)
    css = re.sub(r"@[^{;]*(?:;|\{(?:[^{}]|\{[^{}]*\})*\})", "", css)
    styles: dict[int, str] = defaultdict(str)
    for rule in css.split("}"):
        selector, _, declarations = rule.partition("{")
        if re.search(
            "vertical-align|margin-left|color|background|display|visibility|opacity|font-size|-\\d{4}", declarations
        ):
            with suppress(SelectorSyntaxError, NotImplementedError):
                for tag in soup.select(selector):
                    styles[id(tag)] += f";{declarations}"
    return styles


def _styled(tag: Tag, look: Look, css: str) -> Look:
    css = f"color:{tag.get('color', '')};background:{tag.get('bgcolor', '')};font-family:{tag.get('face', '')};{css}"
    if tag.name in ("sup", "sub"):
        look = look.but(rise=_RISES[tag.name])
    if re.fullmatch(r"blockquote|h\d", tag.name) or (tag.name == "p" and tag.has_attr("class")):
        look = look.but(style="\n".join([look.style, tag.name, *tag.get_attribute_list("class")]))
    for declaration in re.sub(r"\s|!important", "", css.lower()).split(";"):
        name, _, value = declaration.partition(":")
        if value in ("", "inherit", "initial"):
            continue
        if _HIDING.fullmatch(declaration):
            look = look.but(hidden=True)
        elif name == "color":
            look = look.but(ink=shade_of(value))
        elif name in ("background", "background-color", "background-image") and value not in ("none", "transparent"):
            look = look.but(paper=shade_of(value))
        elif name == "vertical-align" and value[:3] in _RISES:
            look = look.but(rise=_RISES[value[:3]])
        elif name == "font-family":
            look = look.but(font=value.partition(",")[0])
        elif name == "margin-left" and tag.name == "p" and (size := re.fullmatch(r"(\d*\.?\d+)(\D*)", value)):
            look = look.but(indent=float(size[1]) * _POINTS.get(size[2], look.size))
        elif name == "font-size" and (size := re.fullmatch(r"(\d*\.?\d+)(\D*)", value)):
            unit = {**_POINTS, "em": look.size, "%": look.size / 100}.get(size[2])
            look = look.but(size=float(size[1]) * unit if unit else 12)
    return look.but(hidden=True) if tag.has_attr("hidden") else look
