"""The metrics at every value of each slider, so that live_metrics.js can show them without a round trip."""

from collections.abc import Callable, Sequence
from typing import Any

from core.parameters import NumericParameter
from pages.i18n.translator import Translator
from pages.runtime import query_state, run_context
from pages.runtime.session import SessionLocal
from pages.ui.metric import Metric

type MetricsBuilder = Callable[..., Sequence[Metric]]  # it takes the value of each slider
type Frames = list[dict[str, str]]  # at each value of a slider, the text of each metric by its label

_stored_frames = SessionLocal("metric_frames", dict[str, tuple[dict, Frames]])  # by slider name


def format_frames(
    t: Translator, build_metrics: MetricsBuilder, sliders: Sequence[NumericParameter], values: Sequence[float]
) -> dict[str, Frames]:
    """Return the frames of each of `sliders`, while the others keep their `values`.

    A slider's frames are reused for as long as only that slider moves.
    """
    stored = _stored_frames.get()
    for index, slider in enumerate(sliders):
        other_params = {**query_state.get_raw_params(), slider.name: None}
        if run_context.is_full_run() or stored.get(slider.name, (None,))[0] != other_params:
            frames = (
                build_metrics(*values[:index], value, *values[index + 1 :]) for value in slider.slider_values
            )
            texts = [{metric.label: metric.format_value(t) for metric in frame} for frame in frames]
            stored[slider.name] = other_params, texts
    return {slider.name: stored[slider.name][1] for slider in sliders}


def serialize_metrics(
    t: Translator, metrics: Sequence[Metric], frames: dict[str, Frames]
) -> list[dict[str, Any]]:
    """Return `metrics` for the browser, each with its texts in `frames`. None marks a frame that lacks it."""

    def serialize_metric(metric: Metric) -> dict[str, Any]:
        text = metric.format_value(t)
        texts = {
            name: [frame.get(metric.label) for frame in slider_frames]
            for name, slider_frames in frames.items()
        }
        varying_texts = {name: column for name, column in texts.items() if set(column) != {text}}
        return {"text": text, "frames": varying_texts, "mark": metric.chart_mark}

    return [serialize_metric(metric) for metric in metrics]
