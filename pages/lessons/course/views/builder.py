"""The editor of a teacher's own lesson: its title, and the order and sentences of its screens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from zlib import crc32

import streamlit as st

from core.exceptions import DataError
from core.parameters import StringParameter
from pages.i18n.translator import Translator
from pages.runtime import browser_storage, query_state
from pages.ui import controls, course, page_links
from pages.ui.own_lesson import draft, record, slideshow
from pages.ui.own_lesson.record import OwnLesson

SOURCE = StringParameter("source", max_length=record.MAX_LINK_LENGTH, depends_on=(query_state.VIEW,))
UNDO_KEY, MAX_UNDO_COUNT = "own_lesson_undo", 50
type Edit = Callable[[OwnLesson], OwnLesson]


def _get_checksum(lesson: OwnLesson) -> int:
    """Return a number that changes with the screens of `lesson` and their order, but not with a text."""
    return crc32(" ".join(screen.url for screen in lesson.screens).encode())


def _apply_edit(t: Translator, shown: OwnLesson, edit: Edit) -> None:
    """Save `edit` of the draft, unless the draft's screens are no longer those of `shown`."""
    query_state.keep_params()
    lesson = draft.load_draft()
    if _get_checksum(lesson) == _get_checksum(shown) and draft.save_draft(t, edited := edit(lesson)):
        st.session_state[UNDO_KEY] = [*st.session_state.get(UNDO_KEY, []), (lesson, edited)][-MAX_UNDO_COUNT:]


def _can_undo(lesson: OwnLesson) -> bool:
    """Return whether `lesson` is the result of the last edit. Otherwise Undo would drop a newer screen."""
    edits = st.session_state.get(UNDO_KEY, [])
    return bool(edits) and edits[-1][1] == lesson


def _undo_edit(t: Translator) -> None:
    query_state.keep_params()
    if _can_undo(draft.load_draft()):
        draft.save_draft(t, st.session_state[UNDO_KEY].pop()[0])


def _swap_screens(index: int, lesson: OwnLesson) -> OwnLesson:
    return lesson.with_screens(index, index + 2, lesson.screens[index + 1], lesson.screens[index])


def _remove_screen(index: int, lesson: OwnLesson) -> OwnLesson:
    return lesson.with_screens(index, index + 1)


def _set_sentence(index: int, sentence: str, lesson: OwnLesson) -> OwnLesson:
    return lesson.with_screens(index, index + 1, replace(lesson.screens[index], sentence=sentence))


def _set_title(title: str, lesson: OwnLesson) -> OwnLesson:
    return replace(lesson, title=title)


def _render_text_input(
    t: Translator,
    lesson: OwnLesson,
    label: str,
    key: str,
    max_length: int,
    set_text: Callable[[str, OwnLesson], OwnLesson],
) -> None:
    def save_text() -> None:
        _apply_edit(t, lesson, partial(set_text, record.normalize_text(st.session_state[key])[:max_length]))

    st.text_input(
        label,
        st.session_state[key],
        key=key,
        max_chars=max_length,
        on_change=save_text,
        placeholder=label,
        label_visibility="collapsed",
        autocomplete="off",
    )


def _render_screen(t: Translator, lesson: OwnLesson, index: int) -> None:
    screen, number, checksum = lesson.screens[index], index + 1, _get_checksum(lesson)
    actions = {
        "up": ("arrow_upward", partial(_swap_screens, index - 1), index == 0),
        "down": ("arrow_downward", partial(_swap_screens, index), number == len(lesson.screens)),
        "remove": ("delete", partial(_remove_screen, index), False),
    }
    with st.container(key=f"plan-step-{index}", gap="xxsmall"):
        with st.container(
            key=f"screen-actions-{index}",
            horizontal=True,
            vertical_alignment="center",
            gap="xxsmall",
            wrap=False,
        ):
            name = screen.link.view.format_full_name(t)
            page_links.render_link(
                screen.link, t("builder.screen", number=number, name=name), width="stretch"
            )
            for action, (icon, edit, is_disabled) in actions.items():
                st.button(
                    t(f"builder.{action}", number=number),
                    key=f"action-{action}-{index}-{checksum}",
                    icon=f":material/{icon}:",
                    on_click=partial(_apply_edit, t, lesson, edit),
                    disabled=is_disabled,
                )
        key = controls.bind_widget_key(f"sentence-{index}", screen.sentence, checksum)
        label = t.format_plain("builder.sentence", number=number)
        _render_text_input(t, lesson, label, key, record.MAX_SENTENCE_LENGTH, partial(_set_sentence, index))


def _render_source_offer(t: Translator, lesson: OwnLesson) -> None:
    """Offer to replace the draft `lesson` with the lesson in `SOURCE`, if there is one and it differs."""
    if not (plan_id := query_state.get_param(SOURCE)):
        return
    try:
        source = record.decode_lesson(plan_id)
    except DataError as error:
        st.warning(slideshow.format_error(t, error))
        return
    if source == lesson:
        query_state.sync_params({SOURCE.name: None})
        return
    with st.container(border=True):
        st.markdown(t("builder.offer", source_count=len(source.screens), count=len(lesson.screens)))
        with st.container(horizontal=True, gap="xsmall"):
            load_source = partial(_apply_edit, t, lesson, lambda _: source)
            st.button(t("builder.load"), key="action-load", on_click=load_source, type="primary")
            st.button(
                t("builder.keep"),
                key="action-keep",
                on_click=query_state.update_params,
                args=({SOURCE.name: None},),
            )


def _render_buttons(t: Translator, lesson: OwnLesson) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if st.button(
            t("builder.add"),
            key="add-screens",
            icon=":material/add:",
            type="secondary" if lesson.screens else "primary",
        ):
            draft.set_adding(is_adding=True)
            view = lesson.screens[-1].link.view if lesson.screens else course.get_path()[0]
            st.switch_page(f"pages/{view.lesson}.py", query_params=page_links.build_view_link(view).params)
        if lesson.screens:
            link = slideshow.build_overview_link(draft.get_plan_id())
            page_links.render_link(link, t("builder.open"), key="link-primary-own-lesson")
        st.button(
            t("builder.undo"),
            key="action-undo",
            on_click=_undo_edit,
            args=(t,),
            disabled=not _can_undo(lesson),
        )
        clear = partial(_apply_edit, t, lesson, lambda _: OwnLesson())
        st.button(t("builder.clear"), key="action-clear", on_click=clear, disabled=lesson == OwnLesson())


def render_view(t: Translator) -> None:
    """Render this browser's draft with its controls, once the browser has reported it."""
    t = t.for_lesson(slideshow.TEXTS)
    st.sidebar.markdown(t("builder.storage"))
    if not browser_storage.is_loaded(draft.STORE):
        return
    lesson = draft.load_draft()
    with st.container(key="plan"):
        if browser_storage.has_failed():
            st.warning(t("builder.storage_failed"))
        _render_source_offer(t, lesson)
        st.markdown(t("builder.share_steps" if lesson.screens else "builder.first_steps"))
        _render_buttons(t, lesson)
        key = controls.bind_widget_key("lesson-title", lesson.title)
        _render_text_input(
            t, lesson, t.format_plain("builder.title"), key, record.MAX_TITLE_LENGTH, _set_title
        )
        for index in range(len(lesson.screens)):
            _render_screen(t, lesson, index)
