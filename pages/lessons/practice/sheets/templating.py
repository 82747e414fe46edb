"""Renders the Jinja templates. Every value that is not `Markup` is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pages.i18n.translator import Translator
from pages.lessons.practice.sheets.markdown_html import render_markdown, render_tex, render_tex_inline
from pages.lessons.practice.sheets.plot import render_svg


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"markdown": render_markdown, "tex": render_tex, "tex_inline": render_tex_inline}
    return environment


def render_template(name: str, lang: str, **context: Any) -> str:
    """Return the HTML of templates/`name`.html in `lang`, with the variables in `context`."""
    template = _get_environment().get_template(f"{name}.html")
    t = Translator(lang, "worksheets").format_plain
    return template.render(lang=lang, t=t, render_svg=render_svg, **context)
