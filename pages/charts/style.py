"""Colors, shapes and sizes, the same on every page."""

from typing import Any

import altair as alt

from pages.i18n.translator import THIN_SPACE, Translator

# Okabe and Ito's palette, which is distinguishable with any common color blindness.
BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"
)  # fmt: skip
GRAY = "#8a909c"
COLORS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GRAY)
SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "triangle-right")
TRAINING, VALIDATION = GRAY, "#8b5cf6"
LINE_WIDTHS = {TRAINING: 1.6, VALIDATION: 3}  # distinguishable in grayscale too
TRANSPARENT = "transparent"

# The theme's text and background colors. Python does not know the theme, so they are signals.
TEXT_COLOR, BACKGROUND_COLOR = alt.ExprRef("ink"), alt.ExprRef("paper")

FONT_SIZE = 14
POINT_SIZE = 80
REGION_OPACITY = 0.17


def get_color(index: int) -> str:
    """Return the color of the class `index`."""
    return COLORS[index % len(COLORS)]


def get_shape(index: int) -> str:
    """Return the shape of the class `index`. No two classes share both shape and color."""
    return SHAPES[index % len(SHAPES)]


def build_config(t: Translator) -> dict[str, Any]:
    """Return the Vega-Lite config, with the number format of the language of `t`."""
    text_color = {"expr": "ink"}
    labels = {
        "labelColor": text_color,
        "labelFontSize": FONT_SIZE,
        "titleColor": text_color,
        "titleFontSize": FONT_SIZE,
    }
    locale_keys = ("decimal", "thousands", "percent")
    locale_values = (",", THIN_SPACE, f"{THIN_SPACE}%") if t.lang == "de" else (".", ",", "%")
    separators = dict(zip(locale_keys, locale_values, strict=True))
    return {
        "axis": labels | {
            "titleFontWeight": 600, "titlePadding": 6, "labelPadding": 4, "labelOverlap": True,
            "grid": False, "domain": True, "domainColor": GRAY, "ticks": True, "tickColor": GRAY,
            "gridColor": GRAY, "gridOpacity": 0.2,
        },
        "legend": labels | {
            "orient": "top", "offset": 6, "padding": 0, "columnPadding": 12, "labelLimit": 220,
        },
        "title": {
            "color": text_color, "fontSize": FONT_SIZE + 1, "fontWeight": 600, "anchor": "start", "offset": 6,
        },
        "text": {"color": text_color, "fontSize": FONT_SIZE},
        "mark": {"aria": False, "tooltip": None},
        "view": {"stroke": None},
        "locale": {"number": separators | {"grouping": [3], "currency": ["", ""]}},
    }  # fmt: skip
