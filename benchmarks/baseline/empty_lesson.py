"""The lower bound for a lesson: its widgets, three small charts, metrics and tabs, with nothing to compute.

The charts keep their axes, so that none is ever rebuilt.
"""

import gc

import numpy as np
import streamlit as st

gc.freeze()  # Streamlit's collection after each run, which the lessons switch off, then finds little to do
st.set_page_config(layout="wide")
with st.sidebar:
    for name in ("Data", "Across", "Up"):
        st.selectbox(name, ("one", "two"))
    is_wide = st.toggle("Wide")
    seed = st.text_input("Seed", "0", key="seed-typed")
    st.button("New sample")
rng = np.random.default_rng([int(seed), is_wide])
st.title("An empty lesson")
axes = {name: {"field": name, "type": "quantitative", "scale": {"domain": [0, 1]}} for name in "xy"}
for column in st.columns(3):
    points = {"x": rng.random(100), "y": rng.random(100)}
    column.vega_lite_chart(points, {"mark": "point", "encoding": axes})
scores = rng.integers(100, size=3)
for column, name, score in zip(st.columns(3), ("Training", "Validation", "Baseline"), scores, strict=True):
    column.metric(name, f"{score}%")
st.markdown(f"It gets {scores[0]} of 100 rows right.")
calculation_tab, *_, code_tab = st.tabs(
    ["Work it out", "Try this", "Explain", "Code"], key="tab", on_change="rerun"
)
if calculation_tab.open:
    for score in scores:
        calculation_tab.markdown(rf"$a = \frac{{r}}{{n}} = \frac{{{score}}}{{100}} = {score / 100}$")
if code_tab.open:
    code_tab.code("\n".join(f"score_{line} = {scores[0]}" for line in range(30)))
