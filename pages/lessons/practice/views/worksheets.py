"""Printable worksheets, their answer key, the class's answer table, and a question bank for Moodle."""

from functools import partial
from pathlib import Path

import streamlit as st

from core.parameters import (
    BoolParameter,
    ChoiceParameter,
    IntParameter,
    MultiChoiceParameter,
    StringParameter,
)
from core.practice.catalog import KINDS, TOPICS
from core.practice.worksheet import SecretParameter, Worksheet, generate_secret, generate_variants
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import get_kind_label, get_topic_label
from pages.lessons.practice.sheets.moodle import render_bank
from pages.lessons.practice.sheets.worksheet import DOCUMENTS, render_document
from pages.runtime import query_state
from pages.ui import controls
from pages.ui.components.mounting import mount_component

SELECTED_TOPICS = MultiChoiceParameter("topics", (), tuple(TOPICS))
EXERCISE_COUNT = IntParameter("count", 6, 1, 30)
VARIANT_COUNT = IntParameter("variants", 2, 1, 40)
DUPLEX = BoolParameter("duplex", True)
TITLE = StringParameter("title", max_length=80)
PREVIEW = ChoiceParameter("preview", "sheets", DOCUMENTS[:2])


def _sync_secret() -> str:
    """Return the secret from the URL or the session, or else a new one, and store it in both.

    A change of view removes it from the URL, so that an exercise's URL is safe to share.
    """
    default = st.session_state.get("secret") or generate_secret()
    parameter = SecretParameter("secret", default, depends_on=("view",))
    st.session_state["secret"] = secret = query_state.get_param(parameter)
    query_state.sync_params({parameter.name: secret})
    return secret


def _select_kinds(t: Translator) -> tuple[str, ...]:
    """Render the topic and kind controls, and return the selected kinds.

    They are always written to the URL, so that it gives the same sheets after the catalog grows.
    """
    topic_labels = {topic: get_topic_label(t.lang, topic) for topic in TOPICS}
    selected_topics = controls.render_control(
        t, SELECTED_TOPICS, option_labels=topic_labels, placeholder=t.format_plain("all_topics")
    )
    topics = selected_topics or TOPICS
    kind_labels = {kind: get_kind_label(t.lang, kind) for kind, topic in KINDS.items() if topic in topics}
    options = tuple(kind_labels)
    parameter = MultiChoiceParameter("kinds", options, options, depends_on=(SELECTED_TOPICS.name,))
    with st.expander(t("select_kinds")):
        kinds = controls.render_control(t, parameter, option_labels=kind_labels, wrap=True)
    query_state.sync_params({parameter.name: parameter.serialize(kinds)})
    return kinds


def _export_document(
    document_id: str, lang: str, title: str, worksheet: Worksheet, variant_count: int, *, is_duplex: bool
) -> str:
    variants = generate_variants(worksheet, variant_count)
    return render_document(
        document_id, lang, title, worksheet.sheet_id, variants, variant_count, is_duplex=is_duplex
    )


def _render_moodle_download(t: Translator, title: str, worksheet: Worksheet, variant_count: int) -> None:
    st.download_button(
        t("download.moodle"),
        partial(render_bank, t.lang, title, worksheet, variant_count),
        f"{t.format_plain('file_names.moodle')}-{worksheet.sheet_id}.xml",
        "application/xml",
        key="download-moodle",
        on_click="ignore",
        width="stretch",
    )
    with st.expander(t("moodle.steps_label")):
        st.markdown(t("moodle.summary", variant_count=variant_count, kind_count=len(worksheet.kinds)))
        st.markdown(t("moodle.steps"))


def _render_preview(t: Translator, html: str) -> None:
    data = {"srcdoc": html, "title": t.format_plain("preview_alt")}
    mount_component(Path(__file__).with_stem("worksheet_preview"), key="worksheet-preview", data=data)


def render_view(t: Translator) -> None:
    """Render the worksheet's controls, its download buttons and a preview of the first variant."""
    t, secret = t.for_lesson("worksheets"), _sync_secret()
    with st.sidebar:
        kinds = _select_kinds(t)
        exercise_count = controls.render_control(t, EXERCISE_COUNT)
        variant_count = controls.render_control(t, VARIANT_COUNT)
        is_duplex = controls.render_control(t, DUPLEX)
        title_input = partial(
            st.text_input, max_chars=TITLE.max_length, placeholder=t.format_plain("document.title")
        )
        title = controls.render_control(t, TITLE, widget=title_input, autocomplete="off")
        st.button(
            t("new_secret"),
            on_click=lambda: query_state.update_params({"secret": generate_secret()}),
            key="new-secret",
        )
    if not kinds:
        st.warning(t("no_kinds"))
        return
    worksheet = Worksheet(secret, kinds, exercise_count)
    [first_variant] = generate_variants(worksheet, 1)  # the others are generated on download
    mark = worksheet.sheet_id

    download_column, preview_column = st.columns([2, 5], gap="medium")
    with download_column:
        points = sum(exercise.points for exercise in first_variant)
        st.markdown(
            t("summary", variant_count=variant_count, exercise_count=exercise_count, points=points, mark=mark)
        )
        for document_id in DOCUMENTS:
            st.download_button(
                t(f"download.{document_id}"),
                partial(
                    _export_document,
                    document_id,
                    t.lang,
                    title,
                    worksheet,
                    variant_count,
                    is_duplex=is_duplex,
                ),
                f"{t.format_plain(f'file_names.{document_id}')}-{mark}.html",
                "text/html",
                key=f"download-{document_id}",
                on_click="ignore",
                type="primary" if document_id == "sheets" else "secondary",
                width="stretch",
            )
        st.markdown(t("print_instructions"))
        _render_moodle_download(t, title, worksheet, variant_count)
        st.info(t("secret_warning"))
        preview_id = controls.render_control(t, PREVIEW)
    with preview_column:
        _render_preview(
            t, render_document(preview_id, t.lang, title, mark, [first_variant], variant_count=variant_count)
        )
