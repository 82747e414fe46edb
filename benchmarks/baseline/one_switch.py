"""The least that a control can cost which asks Python: one switch, and one small chart that it changes."""

import streamlit as st

wide = st.sidebar.toggle("Wide")
x = {"field": "x", "type": "quantitative", "scale": {"domain": [0, 200 if wide else 100]}}
points = [{"x": n, "y": n * n % 101} for n in range(100)]
st.title("Floor")
st.vega_lite_chart(
    points, {"mark": "point", "encoding": {"x": x, "y": {"field": "y", "type": "quantitative"}}}
)
