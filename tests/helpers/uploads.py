"""Uploaded tables whose names and values need escaping."""

import numpy as np
import pandas as pd

from tests.helpers.app import create_upload, get_page_text

IMAGE = "![x](http://127.0.0.1:9/x.png)"
CODE = '"); raise SystemExit("{x}\\'


def create_hostile_upload(task, row_count=90):
    """Names that Markdown, LaTeX, Vega, Python or Excel would act on; missing values; extreme scales."""
    rng = np.random.default_rng(1)
    labels_index = np.arange(row_count) % 2
    frame = pd.DataFrame(
        {
            f"a {IMAGE}": rng.normal(labels_index, 1) * 1e9,
            f"=b.c [g] $x$ {CODE}": rng.normal(labels_index, 1) * 1e-6,
            "gappy": np.where(np.arange(row_count) % 9, rng.normal(size=row_count), np.nan),
            "sort|of": rng.choice(["None", f"@{IMAGE}", "'a'"], row_count),
            "tone": rng.choice(["high", "low"], row_count),
        }
    )
    frame[f"note {IMAGE}"] = [f"={CODE} a_b_ {IMAGE} {('good', 'bad')[i % 2]} n{i}" for i in range(row_count)]
    labels = np.array([f"={CODE}", IMAGE])[labels_index]
    frame[f"y {IMAGE}"] = labels if task == "classification" else rng.normal(3 * labels_index, 1)
    return create_upload(frame, f"y {IMAGE}", task)


def get_all_markdown(app):
    labeled = (*app.metric, *app.button, *app.radio, *app.text_input, *app.selectbox, *app.toggle)
    return "\n".join([get_page_text(app), *(f"{item.label} {item.help}" for item in labeled)])
