"""The Work it out tab for one picture: its row of numbers, and how a model arrives at its prediction."""

from collections.abc import Sequence
from itertools import batched

import streamlit as st

from core.digits import calculations
from core.digits.classifiers import ForwardPass, Layer, Vote
from core.digits.pictures import DIGITS, PictureSet
from core.digits.raster import SIDE, Pixels
from pages.i18n.translator import Translator
from pages.ui import tabs


def render_row_step(t: Translator, pixels: Pixels) -> None:
    """Render `pixels` as one row of features."""
    rows = (f"`{' '.join(map(str, row))}`" for row in batched(pixels, SIDE, strict=True))
    tabs.render_step(t, t("calculation.row_title"), f"{t('calculation.row_note')}\n\n{' '.join(rows)}")


def render_vote_steps(
    t: Translator, training_set: PictureSet, pixels: Pixels, vote: Vote, class_names: Sequence[str]
) -> None:
    """Render the distance from `pixels` to the nearest of `training_set`, and `vote` with `class_names`."""
    neighbor = training_set.get_pixels(vote.indices[0])
    squared_distance, distance = calculations.explain_distance(pixels, neighbor)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        note = t("calculation.distance_note", row=squared_distance.row_number)
        steps = (squared_distance.row_sum, squared_distance.total, distance)
        tabs.render_step(t, t("calculation.distance_title"), note, *steps)
        note = t("calculation.vote_note", label=class_names[vote.label])
        tabs.render_step(t, t("calculation.vote_title"), note, vote.probability)
    with right:
        tabs.render_step(t, t("calculation.neighbor_title"))
        tabs.render_table([(str(j + 1), [str(ink) for ink in neighbor[j::SIDE]]) for j in range(SIDE)])


def _render_pixel_sum(t: Translator, key: str, symbol: str, layer: Layer, index: int, pixels: Pixels) -> None:
    pixel_sum = calculations.explain_weighted_sum(symbol, layer.weights[index], layer.biases[index], pixels)
    note = t(f"calculation.{key}_note", digit=index, row=pixel_sum.row_number)
    tabs.render_step(t, t(f"calculation.{key}_title"), note, pixel_sum.row_sum, pixel_sum.total)


def render_forward_steps(t: Translator, pixels: Pixels, forward_pass: ForwardPass) -> None:
    """Render the weighted sums of `forward_pass` for `pixels`, and the predicted digit's probability."""
    output, digit = forward_pass.output, forward_pass.label
    if forward_pass.hidden:
        _render_pixel_sum(t, "neuron", "h", forward_pass.hidden, forward_pass.strongest_neuron, pixels)
        output_sum = calculations.explain_output_sum(
            output.weights[digit], output.biases[digit], output.inputs
        )
        tabs.render_step(
            t, t("calculation.output_title"), t("calculation.output_note", digit=digit), output_sum
        )
    else:
        _render_pixel_sum(t, "sum", "z", output, digit, pixels)
    softmax_steps = calculations.explain_softmax(output.sums)
    tabs.render_step(t, t("calculation.softmax_title"), t("calculation.softmax_note"), *softmax_steps)
    sums = zip(DIGITS, t.format_numbers(output.sums, ".1f"), strict=True)
    tabs.render_table(
        [(t.format_plain("calculation.digit_column"), ["z"]), *((str(c), [z]) for c, z in sums)]
    )
