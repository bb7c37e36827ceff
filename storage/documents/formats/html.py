"""HTML, with as much of CSS as it takes to tell hidden text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from lxml.html import fragment_fromstring
from soupsieve import SelectorSyntaxError
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

from storage.documents.content import Content
from storage.documents.document import BlockKind
from storage.documents.formats.collector import Collector
from storage.documents.formats.equations import linear
from storage.documents.formats.look import Look, shade_of
from storage.documents.formats.numbering import numeral, whole
from storage.documents.kinds import decode
from storage.documents.limits import Limits

_SKIPPED = re.compile("head|title|script|style|template|noscript|nav|svg|del|rt|button|select")
_BLOCK = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[dt]|blockquote|pre|section|article|main|aside|header|footer|hr|table|(?:fig)?caption"
)
_KINDS = {
    "li": BlockKind.LIST_ITEM,
    "pre": BlockKind.CODE,
    "caption": BlockKind.CAPTION,
    "figcaption": BlockKind.CAPTION,
}
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "rem": 12, "in": 72, "cm": 28, "mm": 2.8}
_RISES = {"sup": 1, "sub": -1}
_ATTRIBUTES = {"color": "color", "bgcolor": "background", "face": "font-family"}
_HIDING = re.compile(
    r"display:none|visibility:hidden|opacity:0?\.?0+\d?|color:(?:transparent|rgba\(.*,0\))|mso-hide:all"
    r"|(?:left|top|text-indent|margin-left):-\d{4,}\w*"
)
_SHOWN = re.compile("vertical-align|margin-left|color|background|font-size|font-family")
_Styles = dict[int, list[str]]  # each element's declarations, in their order


def parse(name: str, data: bytes, limits: Limits) -> Content:
    return from_html(decode(name, data))


def from_html(html: str) -> Content:
    soup = BeautifulSoup(html, "lxml")
    collector = Collector()
    _walk(soup, Look(), _sheet_styles(soup), collector)
    return collector.content()


def _walk(tag: Tag, look: Look, styles: _Styles, collector: Collector) -> None:
    look = _styled(tag, look, [*styles.get(id(tag), ()), *_inline(str(tag.get("style", "")))])
    if is_block := _BLOCK.fullmatch(tag.name):
        collector.end_paragraph()
    if tag.name == "br":
        collector.write("\n", look)
    if tag.name == "tr":
        collector.start_row()
    if tag.name == "math":
        collector.write(linear(fragment_fromstring(str(tag))), look)
        return
    count = whole(tag.get("start"), 1) - 1
    with _container(tag, collector):
        for child in tag.children:
            if isinstance(child, Tag) and (tag.name, child.name) == ("ol", "li"):
                count = whole(child.get("value"), count + 1)
                collector.write_label(f"{numeral(count, str(tag.get('type', '1')))}.")
                _walk(child, look, styles, collector)
                collector.write_label("")
            elif isinstance(child, Tag) and not _is_skipped(child):
                _walk(child, look, styles, collector)
            elif type(child) is NavigableString:
                collector.write(str(child) if look.kind == BlockKind.CODE else re.sub(r"\s+", " ", child), look)
    if is_block:
        collector.end_paragraph()


def _is_skipped(tag: Tag) -> bool:
    # LibreOffice saves a page's running head and foot under these titles.
    return bool(_SKIPPED.fullmatch(tag.name)) or tag.get("title") in ("header", "footer")


def _is_a_link_within(tag: Tag) -> bool:
    """Whether an item's words are just a link to a place on the same page, as in a table of contents."""
    link, words = tag.find("a"), next(tag.stripped_strings, None)
    if tag.name != "li" or not isinstance(link, Tag) or not str(link.get("href")).startswith("#"):
        return False
    return words == link.get_text().strip() and not any(
        text.strip() for text in tag.find_all(string=True, recursive=False)
    )


def _container(tag: Tag, collector: Collector) -> AbstractContextManager[None]:
    if tag.name in ("td", "th"):
        return collector.cell(whole(tag.get("colspan"), 1), whole(tag.get("rowspan"), 1))
    return collector.table() if tag.name == "table" else nullcontext()


def _sheet_styles(soup: BeautifulSoup) -> _Styles:
    """The declarations that the page's style sheets give each element. Rules for other media are left out."""
    styles: _Styles = defaultdict(list)
    for rule in (rule for sheet in soup("style") for rule in parse_stylesheet(sheet.get_text())):
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            with suppress(SelectorSyntaxError, NotImplementedError):
                for tag in soup.select(serialize(rule.prelude)):
                    styles[id(tag)] += declarations
    return styles


def _declarations(css: str | list[Any]) -> list[str]:
    """The declarations that bear on what a reader sees, each as `name:value` with no spaces."""
    written = (
        f"{found.name}:{serialize(token for token in found.value if token.type != 'comment')}"
        for found in parse_blocks_contents(css)
        if found.type == "declaration"
    )
    return [one for one in map(_bare, written) if _SHOWN.match(one) or _HIDING.fullmatch(one)]


_inline = lru_cache(256)(_declarations)  # word processors repeat a few styles on every element


def _bare(css: str) -> str:
    return "".join(css.lower().split())


def _styled(tag: Tag, look: Look, declarations: Iterable[str]) -> Look:
    attributes = [_bare(f"{name}:{tag[old]}") for old, name in _ATTRIBUTES.items() if tag.has_attr(old)]
    if tag.name in _KINDS:
        look = look.but(kind=BlockKind.CONTENTS if _is_a_link_within(tag) else _KINDS[tag.name])
    if tag.name in ("code", "tt"):
        look = look.but(font="monospace")
    if tag.name in ("sup", "sub"):
        look = look.but(rise=_RISES[tag.name])
    if re.fullmatch(r"blockquote|h\d", tag.name) or (tag.name == "p" and tag.has_attr("class")):
        look = look.but(style="\n".join([look.style, tag.name, *tag.get_attribute_list("class")]))
    for declaration in (*attributes, *declarations):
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
