"""A question bank in Moodle XML: a category for each kind, and a cloze question for each variant."""

from base64 import b64encode
from collections.abc import Iterator
from string import ascii_lowercase
from xml.etree.ElementTree import Element, SubElement, fromstring, indent, tostring

from core.practice.answer_ranges import list_answer_ranges
from core.practice.exercise import Exercise, NumberStep, Plot
from core.practice.worksheet import Worksheet, generate_variants
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import get_kind_label, translate_exercise
from pages.lessons.practice.sheets.cloze import format_gap
from pages.lessons.practice.sheets.plot import render_svg
from pages.lessons.practice.sheets.templating import render_template

PLOT_FILE_NAME = "plot.svg"
# In a category's name, Moodle splits at a single slash, and drops what follows a less-than sign.
CATEGORY_ESCAPES = {ord("/"): "//", ord("<"): "‹", ord(">"): "›"}
SVG_ATTRIBUTES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "style": "background: #fff; font-family: Arial, Helvetica, sans-serif",
}


def generate_bank(worksheet: Worksheet, variant_count: int) -> Iterator[list[Exercise]]:
    """Yield `variant_count` exercises for each kind of `worksheet`.

    They have a secret of their own, so that Moodle's solutions do not give away the printed sheets.
    """
    secret = f"{worksheet.derive_integer('moodle'):x}"
    for kind in worksheet.kinds:
        yield [exercise for [exercise] in generate_variants(Worksheet(secret, (kind,), 1), variant_count)]


def _append_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    """Append <`tag`><text>`text`</text></`tag`> with `attributes` to `parent`, and return it."""
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _build_category(*names: str) -> Element:
    """Return the element that files the following questions under the nested categories `names`."""
    category = Element("question", type="category")
    printable_names = ("".join(c if c.isprintable() else " " for c in name) for name in names)
    escaped_names = (name.translate(CATEGORY_ESCAPES) for name in printable_names)
    _append_text(category, "category", "/".join(["top", *escaped_names]))
    return category


def _build_plot_file(lang: str, plot: Plot, alt_text: str) -> Element:
    svg = fromstring(render_svg(lang, plot, alt_text))
    svg.attrib |= SVG_ATTRIBUTES
    file = Element("file", name=PLOT_FILE_NAME, path="/", encoding="base64")
    file.text = b64encode(tostring(svg, encoding="utf-8")).decode()
    return file


def build_question(lang: str, exercise: Exercise, name: str) -> Element:
    """Return `exercise` in `lang` as the cloze question `name`, with its hints and its worked solution."""
    t, translation = Translator(lang, "worksheets"), translate_exercise(lang, exercise)
    step_records = zip(exercise.steps, translation.questions, list_answer_ranges(exercise.steps), strict=True)
    steps = [
        (letter, texts, format_gap(t, step, texts, ranges))
        for letter, (step, texts, ranges) in zip(ascii_lowercase, step_records, strict=False)
    ]
    question = Element("question", type="cloze")
    _append_text(question, "name", name)
    html = render_template(
        "moodle_question",
        lang,
        translation=translation,
        steps=steps,
        plot_file_name=PLOT_FILE_NAME,
        has_numbers=any(isinstance(step, NumberStep) for step in exercise.steps),
    )
    question_text = _append_text(question, "questiontext", html, format="html")
    if translation.plot:
        question_text.append(_build_plot_file(lang, translation.plot, translation.alt_text))
    for tag, template in (("generalfeedback", "moodle_solution"), ("hint", "moodle_hint")):
        _append_text(question, tag, render_template(template, lang, steps=steps), format="html")
    return question


def render_bank(lang: str, title: str, worksheet: Worksheet, variant_count: int) -> str:
    """Return the XML in `lang` with `variant_count` questions for each kind of `worksheet`.

    The parent category is named after `title` and the worksheet's mark, so two banks never mix.
    """
    t, mark, quiz = Translator(lang, "worksheets"), worksheet.sheet_id, Element("quiz")
    parent_name = f"Supervised Lab: {title.strip() or t.format_plain('document.title')} ({mark})"
    for exercises in generate_bank(worksheet, variant_count):
        label = get_kind_label(lang, exercises[0].kind)
        quiz.append(_build_category(parent_name, label))
        for number, exercise in enumerate(exercises, 1):
            quiz.append(build_question(lang, exercise, f"{label} ({mark} {number:02})"))
    indent(quiz)
    return tostring(quiz, encoding="utf-8", xml_declaration=True).decode()
