"""Sends stored links of the form /practice?view=worksheets to /teacher, which has that view."""

import streamlit as st

from pages.runtime import query_state
from pages.ui import lesson_page


def redirect_worksheets_link() -> None:
    """If the URL names the view `worksheets`, end the run and open /teacher with the same parameters."""
    lesson_page.enter_page("practice")
    if st.query_params.get(query_state.VIEW) == "worksheets":
        st.switch_page("pages/teacher.py", query_params=st.query_params.to_dict())
