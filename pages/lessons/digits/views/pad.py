"""The drawing pad, its editable pixels and the rows of examples. pad.js is the browser side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.digits.parameters import (
    COORDINATE_ALPHABET,
    MAX_POINT_COUNT,
    PIXELS,
    StrokesParameter,
    format_pixels,
)
from core.digits.raster import Normalization, Pixels, rasterize_strokes
from pages.i18n.translator import Translator
from pages.lessons.digits import images
from pages.runtime import query_state, run_context
from pages.runtime.cache import call_private_cached
from pages.ui import comparison
from pages.ui.components.outbox import mount_with_outbox

LABEL_KEYS = ("drawing", "pixels", "clear", "sample", "pixel", "keys", "hint")


@dataclass(frozen=True)
class Pad:
    """The parameter that holds the strokes, their `normalization`, and sample pictures by name."""

    strokes_parameter: StrokesParameter
    normalization: Normalization | None
    samples: Sequence[tuple[str, Pixels]]

    def get_pixels(self) -> Pixels:
        """Return the picture in the URL: its edited pixels, or else those of its strokes."""
        strokes = query_state.get_param(self.strokes_parameter)
        return query_state.get_param(PIXELS) or call_private_cached(
            rasterize_strokes, strokes, self.normalization
        )

    def set_strokes(self, text: str) -> None:
        """In a callback, replace the picture with the strokes that `text` encodes."""
        query_state.update_params({self.strokes_parameter.name: text, PIXELS.name: None})


@dataclass(frozen=True)
class Thumbnail:
    """An example in a row. A click removes it, unless its `id` is empty."""

    id: str
    pixels: Pixels
    label: str


@dataclass(frozen=True)
class ExampleRow:
    """The examples of one class. Beside a pad, `label` is on the button that adds one."""

    label: str
    thumbnails: Sequence[Thumbnail]


def _serialize_pad(t: Translator, pad: Pad) -> dict[str, Any]:
    parameter = pad.strokes_parameter
    return {
        "strokes": ""
        if query_state.get_param(PIXELS)
        else parameter.serialize(query_state.get_param(parameter)),
        "isDefault": parameter.name not in query_state.get_raw_params(),
        "pixels": format_pixels(pad.get_pixels()),
        "samples": [(name, format_pixels(pixels)) for name, pixels in pad.samples],
        "alphabet": COORDINATE_ALPHABET,
        "labels": {key: t.format_plain(f"pad.{key}") for key in LABEL_KEYS},
    }


def render_pad(
    t: Translator,
    pad: Pad | None,
    rows: Sequence[ExampleRow] = (),
    *,
    add_example: Callable[[int], None] | None = None,
    remove_example: Callable[[str], None] | None = None,
) -> None:
    """Render `pad`, if any, above `rows`.

    `add_example` receives the index of the pressed button's row, and `remove_example` a thumbnail's id.
    """
    if (active := comparison.get_active_comparison()) and active.is_capturing:
        return

    def apply_message(message: Mapping[str, Any]) -> None:
        match message:
            case {"strokes": str(text)} if pad:
                try:
                    pad.strokes_parameter.parse(text)
                except ValueError:
                    run_context.enqueue_toast(t("errors.too_many_points", limit=MAX_POINT_COUNT))
                else:
                    pad.set_strokes(text)
            case {"pixels": str(text)} if pad:
                query_state.update_params({PIXELS.name: text, pad.strokes_parameter.name: None})
            case {"add": int(index)} if add_example and 0 <= index < len(rows):
                add_example(index)
            case {"remove": str(thumbnail_id)} if remove_example:
                remove_example(thumbnail_id)

    serialized_rows = [
        {
            "label": row.label,
            "thumbnails": [
                (item.id, images.encode_pixels(item.pixels), item.label) for item in row.thumbnails
            ],
        }
        for row in rows
    ]
    data = {"pad": pad and _serialize_pad(t, pad), "rows": serialized_rows}
    mount_with_outbox(Path(__file__), key="digit-pad", data=data, apply_message=apply_message)
