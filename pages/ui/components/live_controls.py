"""The live controls. Charts follow them in the browser, and Python receives their debounced values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.parameters import FloatParameter, IntParameter, LogScaleParameter, NumericParameter
from pages.i18n.translator import Translator
from pages.runtime import query_state, run_context
from pages.ui import display_mode
from pages.ui.components.outbox import mount_with_outbox

PLAYER_ACTIONS = ("back", "play", "pause", "forward")
PRELUDE_PATHS = [Path(__file__).with_name(f"{name}.js") for name in ("live_metrics", "chart_labels")]


@dataclass(frozen=True)
class LiveControls:
    """A view's live parameters. Charts see each as a signal of the same name, and Python uses `get_param`."""

    sliders: Sequence[NumericParameter] = ()  # the first is the view's main control
    drag_parameters: Sequence[IntParameter | FloatParameter] = ()  # for the arrow keys: x, then y
    extra_signals: Mapping[str, Any] = field(default_factory=dict)  # further values for the charts
    captions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a slider's text at each value
    labels: Mapping[str, str] = field(default_factory=dict)  # replace those in the texts
    arguments: Mapping[str, str] = field(default_factory=dict)  # scikit-learn's names; likewise
    has_player: bool = False  # buttons that play, pause and step the main control

    @property
    def parameters(self) -> tuple[NumericParameter, ...]:
        return *self.sliders, *self.drag_parameters


def _get_value(parameter: NumericParameter) -> float:
    return query_state.get_param(parameter)  # type: ignore[misc]


def _get_label(t: Translator, controls: LiveControls, name: str) -> str:
    return controls.labels.get(name) or t.format_plain(f"parameters.{name}.label")


def get_slider_values(controls: LiveControls) -> list[float]:
    """Return the current value of each slider of `controls`."""
    return [_get_value(slider) for slider in controls.sliders]


def get_signal_values(controls: LiveControls) -> dict[str, Any]:
    """Return the current value of each signal of `controls`."""
    values = {parameter.name: _get_value(parameter) for parameter in controls.parameters}
    return {**controls.extra_signals, **values}


def describe_values(t: Translator, controls: LiveControls) -> dict[str, str]:
    """Return a description of each slider of `controls` and of the dragged position, for a comparison."""

    def describe_slider(parameter: NumericParameter) -> str:
        value = _get_value(parameter)
        captions = dict(zip(parameter.slider_values, controls.captions.get(parameter.name, ()), strict=False))
        text = captions.get(value) or t.format_exact(value)
        return t("comparison.parameter", label=_get_label(t, controls, parameter.name), value=text)

    descriptions = {parameter.name: describe_slider(parameter) for parameter in controls.sliders}
    dragged = (parameter for parameter in controls.drag_parameters if parameter.name not in descriptions)
    if position := "; ".join(t.format_number(_get_value(parameter)) for parameter in dragged):
        descriptions["dragged"] = t("comparison.dragged", position=position)
    return descriptions


def _to_json(parameter: NumericParameter) -> dict[str, Any]:
    if isinstance(parameter, LogScaleParameter):
        spacing: dict[str, Any] = {"sliderValues": parameter.slider_values}
    else:
        spacing = {"step": parameter.step}
    return {
        "name": parameter.name,
        "value": _get_value(parameter),
        "decimals": parameter.decimals if isinstance(parameter, FloatParameter) else 0,
        "low": parameter.low,
        "high": parameter.high,
        **spacing,
    }


def render_controls(t: Translator, controls: LiveControls, metrics: Sequence[Mapping[str, Any]]) -> None:
    """Render the sliders and the player of `controls`, and connect them to charts and `metrics`."""
    names = {parameter.name for parameter in controls.parameters}
    run_context.set_live_names(names)

    def apply_move(move: Mapping[str, Any]) -> None:
        query_state.update_params({name: str(move["values"][name]) for name in names & move["values"].keys()})

    data = {
        "lang": t.lang,
        "sliders": [
            _to_json(slider)
            | {
                "label": _get_label(t, controls, slider.name),
                "argument": controls.arguments.get(slider.name) or t.find_argument(slider.name),
                "captions": controls.captions.get(slider.name),
            }
            for slider in controls.sliders
        ],
        "dragParameters": [_to_json(parameter) for parameter in controls.drag_parameters],
        "playerLabels": controls.has_player
        and {key: t.format_plain(f"player.{key}") for key in PLAYER_ACTIONS},
        "dragHint": t.format_plain("drag_hint"),
        "isProjector": display_mode.is_projector_mode(),
        "extraSignals": dict(controls.extra_signals),
        "metrics": metrics,
        "replaceCount": query_state.get_replace_count(),
    }
    mount_with_outbox(
        Path(__file__),
        key=f"live-{t.lesson}",
        data=data,
        apply_message=apply_move,
        prelude_paths=PRELUDE_PATHS,
    )
