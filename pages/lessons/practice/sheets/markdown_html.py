"""Converts Markdown to HTML, and its LaTeX to MathML, which needs no script, or to Moodle's TeX notation."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _is_closing_delimiter(element: Element) -> bool:
    return element.text in (")", "]", "|") and element.get("form") != "prefix"


def _normalize_mathml(row: Element) -> None:
    """Fix the converter's output in `row`: entities, the decimal comma and the spacing of operators."""
    for element in row.iter():
        element.text = element.text and html.unescape(element.text)
    for parent in row.iter():
        for previous, element in zip([None, *parent], parent, strict=False):
            if element.tag == "mrow" and [child.text for child in element] == [","]:
                element[0].tag = "mn"
            elif element.tag == "mo" and element.text in ("−", "+", "="):
                is_unary = previous is None or (previous.tag == "mo" and not _is_closing_delimiter(previous))
                element.set("form", "prefix" if is_unary else "infix")
            elif element.tag == "mo" and element.text in ("|", "/"):
                element.attrib |= {"lspace": "0", "rspace": "0"}


def _split_at_operators(row: Element) -> Iterator[list[Element]]:
    """Yield the children of `row` in segments that start at = or +. A browser cannot wrap inside <math>."""
    segment: list[Element] = []
    for element in row:
        if segment and element.tag == "mo" and element.text in ("=", "+"):
            yield segment
            segment = []
        segment.append(element)
    yield segment


def render_mathml(latex: str) -> str:
    """Return `latex` as MathML. A display-style formula may wrap, and an inline formula may not."""
    formula = latex.removeprefix(r"\displaystyle")
    [row] = convert_to_element(re.sub(r"\\ln |\\log_2 ", r"\g<0>\\,", formula))
    _normalize_mathml(row)
    is_inline = formula == latex
    start_tag = "<math>" if is_inline else '<math displaystyle="true">'
    segments = [list(row)] if is_inline else _split_at_operators(row)
    contents = ("".join(tostring(element, encoding="unicode") for element in segment) for segment in segments)
    return "<wbr>".join(f"{start_tag}{content}</math>" for content in contents)


@cache
def _get_parser(render_formula: Callable[[str], str]) -> MarkdownIt:
    """Return a parser for emphasis, code and formulas, with no rule that could fetch or link."""
    parser = MarkdownIt("zero").enable(["emphasis", "backticks", "escape"])
    return parser.use(dollarmath_plugin, renderer=lambda latex, _: render_formula(latex))


@lru_cache(512)  # all variants share their prompts
def render_markdown(markdown: str) -> Markup:
    """Return `markdown` as HTML."""
    return Markup(_get_parser(render_mathml).render(markdown))


def _delimit_tex(latex: str) -> str:
    return rf"\({html.escape(latex, quote=False)}\)"


def render_tex(markdown: str) -> Markup:
    """Return `markdown` as HTML whose formulas are left for Moodle's MathJax filter."""
    return Markup(_get_parser(_delimit_tex).render(markdown))


@lru_cache(512)  # all variants share their feedback
def render_tex_inline(markdown: str) -> Markup:
    """Return what `render_tex` does for the single paragraph `markdown`, without the <p> element."""
    return Markup(_get_parser(_delimit_tex).renderInline(markdown))
