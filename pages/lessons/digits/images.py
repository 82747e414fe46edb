"""Pictures of 8 × 8 values as PNG data URLs. One image replaces 64 marks of a chart."""

import io
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image, ImageColor

from core.digits.raster import MAX_INK, SIDE, Pixels
from pages.charts import style

INK_COLOR = style.VALIDATION  # pad.css has the same
POSITIVE_COLOR, NEGATIVE_COLOR = style.BLUE, style.ORANGE


def _encode_image(values: Iterable[float], positive_color: str) -> str:
    """Return `values` in [−1, 1] as opacities, so that the image suits both themes."""
    positive, negative = ImageColor.getrgb(positive_color), ImageColor.getrgb(NEGATIVE_COLOR)
    channels = (
        c for value in values for c in (*(negative if value < 0 else positive), round(255 * abs(value)))
    )
    Image.frombytes("RGBA", (SIDE, SIDE), bytes(channels)).save(buffer := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{b64encode(buffer.getvalue()).decode()}"


@lru_cache(4096)
def encode_pixels(pixels: Pixels) -> str:
    """Return the URL of an image of `pixels`."""
    return _encode_image((ink / MAX_INK for ink in pixels), INK_COLOR)


@lru_cache(64)
def encode_weights(weights: tuple[float, ...], limit: float) -> str:
    """Return the URL of an image of `weights`, in which ±`limit` is opaque."""
    return _encode_image((weight / limit for weight in weights), POSITIVE_COLOR)
