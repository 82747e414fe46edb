"""The Share dialog: this screen's URL, its QR code, an iframe for Moodle, and the figure as an image."""

from collections.abc import Collection, Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlencode, urlsplit

import streamlit as st

from pages.i18n.translator import Translator, load_texts
from pages.runtime import links, network, query_state
from pages.runtime.links import parse_query
from pages.ui.components.mounting import mount_component

PRESENTER_PARAMS = ("projector", "focus")
# A QR code has 57 modules per side at the first length, and 117 at the second.
DENSE_URL_LENGTH, MAX_URL_LENGTH = 271, 1273
LABEL_KEYS = ("copy", "copied", "copy_by_hand", "enlarge", "code", "figure", "png", "svg")


def render_button(t: Translator) -> None:
    """Render the button that opens the dialog."""
    label = t.for_lesson("share")("title")
    st.button(label, icon=":material/qr_code_2:", key="share", on_click=_open_dialog, args=(t.lesson,))


def render_dialog(t: Translator, view_texts: Mapping[str, Any]) -> None:
    """Render the dialog for the view with `view_texts`, if it was opened in this lesson."""
    # The open state is stored, because otherwise a playing figure would close the dialog at its next step.
    if st.session_state.get("shared_lesson") == t.lesson:
        share_texts = t.for_lesson("share")
        dialog = st.dialog(share_texts("title"), width=1800, on_dismiss=_close_dialog)
        dialog(_render_content)(share_texts, t.lesson, view_texts)
    else:
        _close_dialog()


def is_open() -> bool:
    """Return whether the dialog is open."""
    return "shared_lesson" in st.session_state


def _open_dialog(lesson: str) -> None:
    query_state.keep_params()
    st.session_state["shared_lesson"] = lesson


def _close_dialog() -> None:
    st.session_state.pop("shared_lesson", None)


def get_shared_params(lesson: str) -> dict[str, str]:
    """Return the parameters without the presenter's and without the `private_params` of a view of `lesson`.

    They name `experiment` only with Try this open.
    """
    views = load_texts(lesson)["views"].values()
    excluded: Collection[str] = {
        *PRESENTER_PARAMS,
        *(n for view in views for n in view.get("private_params", ())),
    }
    params = dict(query_state.get_raw_params())
    if params.get("tab") != "try":
        params.pop("experiment", None)
    return {name: text for name, text in params.items() if name not in excluded}


def build_url(page_url: SplitResult, params: Mapping[str, str]) -> str:
    """Return `page_url` with `params` as its query."""
    return page_url._replace(query=urlencode(params, safe=",:")).geturl()


def build_iframe(url: str, title: str) -> str:
    """Return the HTML that embeds `url`, with `title` as its accessible name."""
    size = 'width="100%" height="640" style="border: 0"'
    return f'<iframe src="{escape(url)}" title="{escape(title)}" {size}></iframe>'


def build_qr_code(url: str) -> str:
    """Return the QR code of `url` as inline SVG."""
    import segno  # deferred, so that no page waits for it

    return segno.make_qr(url, error="L").svg_inline(dark="#000", light="#fff", omitsize=True)


def render_qr_code(t: Translator, qr_code: str, address: str, key: str = "code") -> None:
    """Render the SVG `qr_code` above `address`, in the component `key`. A click makes it fill the screen."""
    _render_component(t.for_lesson("share"), key, code=qr_code, address=address)


def resolve_public_url(t: Translator, page_url: SplitResult, key: str = "host") -> tuple[SplitResult, str]:
    """Return `page_url` as other devices reach it and, if they cannot, the text key of the reason.

    If this computer has several addresses, the select box `key` offers them.
    """
    if not network.is_local_host(page_url.hostname or ""):
        return page_url, ""
    hosts = network.get_served_addresses(st.get_option("server.address"))
    if not hosts:
        return page_url, "localhost_only" if hosts is None else "no_network"
    host = next(iter(hosts))
    if len(hosts) > 1:
        labels = {address: f"{address} ({interface})" for address, interface in hosts.items()}
        host = st.selectbox(
            t("address"), list(labels), format_func=labels.__getitem__, key=key, persist_state="session"
        )
    return page_url._replace(netloc=f"{host}:{page_url.port}" if page_url.port else host), ""


def _render_content(t: Translator, lesson: str, view_texts: Mapping[str, Any]) -> None:
    params = get_shared_params(lesson) | {"lang": t.lang}  # also if the language came from the browser
    link_params = links.shorten_params(params)
    left, right = st.container(key="share-dialog").columns(2, gap="medium")
    with right:
        page_url, error_key = resolve_public_url(t, urlsplit(st.context.url or ""))
    url = build_url(page_url, link_params)
    error_key = error_key or ("too_long" if len(url) > MAX_URL_LENGTH else "")
    with left:
        if error_key:
            st.info(t(error_key, n=len(url), limit=MAX_URL_LENGTH))
        else:
            address = page_url._replace(scheme="").geturl().lstrip("/")
            render_qr_code(t, build_qr_code(url), address)
    with right:
        if "upload" in (params.get("data"), parse_query(params.get("pin", "")).get("data")):
            st.warning(t("upload_not_shared"))
        if links.STORED in link_params:
            st.warning(t("text_not_shared"))
        if not error_key and len(url) > DENSE_URL_LENGTH:
            st.info(t("dense"))
        texts = {"link": url}
        if not view_texts.get("reference"):
            texts["focus"] = build_url(page_url, link_params | {"focus": "1"})
            embed_url = build_url(page_url, link_params | {"focus": "1", "embed": "true"})
            texts["iframe"] = build_iframe(embed_url, view_texts["title"][t.lang])
        fields = [{"name": name, "label": t.format_plain(name), "text": text} for name, text in texts.items()]
        _render_component(
            t, "links", fields=fields, file="-".join(filter(None, [lesson, params.get("view")]))
        )
        if "iframe" in texts and page_url.scheme != "https":
            st.markdown(t("needs_https"))


def _render_component(t: Translator, key: str, **data: object) -> None:
    labels = {name: t.format_plain(name) for name in LABEL_KEYS}
    mount_component(Path(__file__), key=f"share-{key}", data=data | {"labels": labels})


def render_link_field(t: Translator, label: str, url: str, key: str) -> None:
    """Render `url` under `label` with a button that copies it, in the component `key`."""
    _render_component(t.for_lesson("share"), key, fields=[{"name": key, "label": label, "text": url}])
