"""The sidebar of all three views: a true function, how it is sampled, and a model family."""

import streamlit as st

from core.bias_variance.simulation import MODEL_FAMILY, ROW_COUNT, SET_COUNT, Simulation, run_simulation
from core.bias_variance.true_functions import TRUE_FUNCTION, get_true_function
from pages.i18n.translator import Translator
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector


def select_simulation(t: Translator) -> Simulation:
    """Render the sidebar controls, and return the simulation that they select."""
    with st.sidebar:
        true_function = get_true_function(controls.render_control(t, TRUE_FUNCTION))
        noise_parameter = true_function.noise_parameter
        if dataset := true_function.dataset:
            st.markdown(t("sidebar.real", row_count=len(dataset.frame), noise=noise_parameter.default))
        else:
            st.markdown(t("sidebar.formula"))
        family = controls.render_control(t, MODEL_FAMILY)
        if (true_function.id, family) == ("step", "polynomial"):
            st.markdown(t("sidebar.runge"))
        row_count = controls.render_control(t, ROW_COUNT)
        noise = controls.render_control(t, noise_parameter)
        with st.expander(t("sidebar.details"), key="details"):
            seed = data_selector.select_seed(t)
            st.markdown(t("sidebar.method", set_count=SET_COUNT))
            if dataset:
                data_selector.render_credit(t, true_function.id)
    return call_cached(run_simulation, family, true_function, row_count, noise, seed)
