"""Turns an SVG into a PDF, so that one vector reader serves both."""

from __future__ import annotations

import re
from functools import cache
from typing import Any
from xml.etree import ElementTree

import svg2pdf_py

from digitizer import limits
from digitizer.errors import InputError, LimitError

SVG = "{http://www.w3.org/2000/svg}"
# An embedded SVG could itself name a file, so only pixels may be embedded.
_OWN_CONTENT = re.compile(r"#|data:image/(png|jpe?g|gif|webp);base64,(iVBOR|/9j/|R0lGO|UklGR)")
# Tried after the fonts that the file names. With none of either, text would vanish.
FALLBACK_FONTS = "'Liberation Sans', Arial, Helvetica, 'DejaVu Sans', 'Noto Sans', sans-serif"
DEEPEST = 200  # nested elements; the converter recurses on the machine's stack


def svg_to_pdf(content: bytes) -> bytes:
    root = _parsed(content)
    limits.check_page_objects(_drawn_elements(root))
    has_text = False
    for element in root.iter():
        _drop_references(element)
        has_text |= element.tag == f"{SVG}text"
    if has_text:
        _add_fallback_fonts(root)
    markup = ElementTree.tostring(root, encoding="unicode")
    try:
        return bytes(svg2pdf_py.svg_to_pdf(markup, _fonts(has_text)))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the converter is no `Exception`
        raise InputError(f"the SVG cannot be drawn: {error}") from None


def _parsed(content: bytes) -> ElementTree.Element:
    """Python's parser loads no external entity, and stops entities that multiply."""
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"the SVG is damaged: {error}") from None
    if root.tag == "svg":  # as copied out of a web page
        for element in root.iter():
            element.tag = element.tag if element.tag.startswith("{") else SVG + element.tag
    return root


def _references(element: ElementTree.Element) -> list[str]:
    return [name for name in element.attrib if name.rpartition("}")[2] == "href"]


def _drop_references(element: ElementTree.Element) -> None:
    """Only an `href` makes the converter open a file. It takes `url(…)` to name an element."""
    for name in _references(element):
        is_picture = element.tag in (f"{SVG}image", f"{SVG}feImage")
        target = element.attrib[name].strip()
        if not _OWN_CONTENT.match(target) or (is_picture and target.startswith("#")):
            del element.attrib[name]


def _drawn_elements(root: ElementTree.Element) -> int:
    """How many elements there are once each `use` is replaced by what it names."""
    named = {f"#{element.get('id')}": element for element in root.iter() if element.get("id")}
    counts: dict[ElementTree.Element, int] = {}

    def count(element: ElementTree.Element, depth: int) -> int:
        if depth > DEEPEST:
            raise LimitError(f"the SVG is nested over the limit of {DEEPEST} elements deep")
        if element not in counts:
            counts[element] = 0  # a `use` within its own target draws nothing
            targets = (named.get(element.attrib[name]) for name in _references(element))
            parts = [*element, *(target for target in targets if target is not None)]
            counts[element] = 1 + sum(count(part, depth + 1) for part in parts)
        return counts[element]

    return count(root, 0)


def _add_fallback_fonts(root: ElementTree.Element) -> None:
    family = re.compile(r"""(\bfont(?:-family)?\s*:[^;}]*?)(\s*(?:!important)?\s*(?:;|}|$))""")
    for element in root.iter():
        if "font-family" in element.attrib:
            element.attrib["font-family"] += f", {FALLBACK_FONTS}"
        if "style" in element.attrib:
            element.attrib["style"] = family.sub(
                rf"\1, {FALLBACK_FONTS}\2", element.attrib["style"]
            )
        if element.tag == f"{SVG}style" and element.text:
            element.text = family.sub(rf"\1, {FALLBACK_FONTS}\2", element.text)
    root.attrib.setdefault("font-family", FALLBACK_FONTS)


@cache
def _fonts(are_needed: bool) -> Any:
    return svg2pdf_py.FontDatabase.system() if are_needed else svg2pdf_py.FontDatabase()
