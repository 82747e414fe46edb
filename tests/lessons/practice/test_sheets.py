"""Plots, formulas and the result sheet in printable documents."""

import re
from datetime import date
from xml.etree.ElementTree import fromstring

import pytest

from core.practice.exercise import Curves, Point, Scatter
from pages.lessons.practice.sheets.markdown_html import render_markdown
from pages.lessons.practice.sheets.plot import render_svg
from pages.lessons.practice.sheets.result import ResultRow, render_result_sheet

MARKUP = '<img src="x"> & **b** $x$ {{ 7 * 7 }}'


def get_text_positions(svg):
    """Return each text in `svg` with its x and y. Of two equal ticks, that of the y-axis comes last."""
    return [(text.text, float(text.get("x")), float(text.get("y")) - 5) for text in svg.iter("text")]


def test_scatter_markers_match_axes_and_differ_by_class():
    points = (Point("P1", 2, 7, "A"), Point("P2", 9, 1, "B"))
    svg = fromstring(render_svg("en", Scatter(points, (5, 5)), "alt"))
    x_by_tick = {text: x for text, x, _ in get_text_positions(svg)[:11]}
    y_by_tick = {text: y for text, _, y in get_text_positions(svg)[11:22]}
    markers = [
        re.match(r"M(\S+) (\S+?)(m.*)", path.get("d")) for path in svg.iter("path") if not path.get("fill")
    ]
    assert [(float(marker[1]), float(marker[2])) for marker in markers[:2]] == [
        (x_by_tick["2"], y_by_tick["7"]),
        (x_by_tick["9"], y_by_tick["1"]),
    ]
    assert x_by_tick["1"] - x_by_tick["0"] == y_by_tick["0"] - y_by_tick["1"]
    assert markers[0][3] != markers[1][3]


def test_curves_differ_by_dash_and_labels_do_not_overlap():
    curves = {"low": (0.1, 0.3), MARKUP: (0.9, 0.31)}
    source = render_svg("de", Curves((0, 100), curves, (0, 100), (0, 1), "n", "error"), MARKUP)
    svg = fromstring(source)
    y_by_text = {text: y for text, _, y in get_text_positions(svg)}
    assert y_by_text["low"] == y_by_text["0,3"]
    assert y_by_text["low"] - y_by_text[MARKUP] >= 14
    assert len({path.get("stroke-dasharray") for path in svg.findall("path")[-2:]}) == 2
    assert svg.get("aria-label") == MARKUP
    assert set(re.findall(r'(?:fill|stroke)="(.*?)"', source)) == {"currentColor", "none"}


def test_formula_renders_as_wrappable_mathml_with_decimal_comma():
    paragraph = fromstring(
        render_markdown(r"$\displaystyle z = -1{,}5 + \frac{2}{3} - \text{<a>}$").replace("<wbr>", "")
    )
    assert ["".join(segment.itertext()) for segment in paragraph.iter("math")] == ["z", "=−1,5", "+23−<a>"]
    assert [sign.get("form") for sign in paragraph.iter("mo") if sign.text == "−"] == ["prefix", "infix"]
    assert "," in [number.text for number in paragraph.iter("mn")]


def test_markdown_cannot_link_or_fetch():
    paragraph = fromstring(render_markdown("**a** ![x](y) [x](y) <img src=y>"))
    assert [child.tag for child in paragraph] == ["strong"]


@pytest.mark.parametrize(("lang", "expected_date"), [("en", "09/03/2026"), ("de", "09.03.2026")])
def test_result_sheet_sums_points_and_escapes_name(lang, expected_date):
    rows = [ResultRow("vote", 12, "solved", 4, 4, 2, ["swaps"]), ResultRow("gini", 7, "begun", 1, 5, 1)]
    html = render_result_sheet(lang, MARKUP, date(2026, 3, 9), {"knn": (1, 1), "tree": (0, 3)}, rows)
    assert all(
        f">{text}<" in html for text in (expected_date, "0 / 3", "12", "begun", "swaps", "3 / 9", "5 / 9")
    )
    assert html.count('class="dot solved"') == 1
    assert "<img" not in html
    assert "&gt; &amp; **b** $x$ {{ 7 * 7 }}" in html
