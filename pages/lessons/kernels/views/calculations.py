"""The kernel trick for two points, which both views show in Work it out."""

import streamlit as st

from core.kernels.kernel_trick import Monomial, Point, PolynomialKernel
from pages.i18n.latex import format_equation
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.ui import tabs

POWER_SUFFIXES = {1: "", 2: "²", 3: "³", 4: "⁴"}


def _format_monomial(t: Translator, monomial: Monomial) -> str:
    powers = {"x₁": monomial.x1_power, "x₂": monomial.x2_power}
    factors = [] if monomial.weight == 1 else [f"√{t.format_exact(monomial.weight)}"]
    factors += [name + POWER_SUFFIXES[power] for name, power in powers.items() if power]
    return Markdown(" · ".join(factors) or "1")


def render_kernel_trick(
    t: Translator, title: str, note: str, kernel: PolynomialKernel, a: Point, b: Point
) -> None:
    """Render `kernel` for `a` and `b` under `title` and `note`, then the same value from its features."""
    features = kernel.features
    tabs.render_step(t, title, note, kernel.explain_kernel(a, b))
    tabs.render_step(
        t, t("calculation.explicit_features"), t("calculation.explicit_features_note", n=len(features))
    )
    tabs.render_table(
        {
            t.format_plain("calculation.feature"): [_format_monomial(t, feature) for feature in features],
            "φ(a)": t.format_numbers(feature.evaluate_at(a) for feature in features),
            "φ(b)": t.format_numbers(feature.evaluate_at(b) for feature in features),
        }
    )
    st.markdown(format_equation(t, kernel.explain_feature_dot_product(a, b)))
