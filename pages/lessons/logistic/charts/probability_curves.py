"""Curves that the browser evaluates, such as the sigmoid, and their probability axis."""

import altair as alt

from pages.i18n.translator import Translator


def format_sigmoid(z: str) -> str:
    """Return the Vega expression for the sigmoid of the expression `z`."""
    return f"(1 / (1 + exp(-({z}))))"


def sample_function(low: float, high: float, y: str) -> alt.Chart:
    """Return a chart whose data is `y`, an expression in datum.x, sampled densely from `low` to `high`."""
    samples = alt.Chart(alt.sequence(0, 161, as_="i"))
    return samples.transform_calculate(x=f"{low} + datum.i / 160 * {high - low}").transform_calculate(y=y)


def create_probability_axis(t: Translator, class_label: str, margin: float) -> alt.Y:
    """Return the y axis for the probability of `class_label`, which extends `margin` beyond [0, 1]."""
    title = t.format_plain("axis.probability", name=class_label)
    axis = alt.Axis(title=title, format=".0%", values=[0, 0.25, 0.5, 0.75, 1], grid=True)
    return alt.Y("y:Q", scale=alt.Scale(domain=(-margin, 1 + margin), nice=False), axis=axis)
