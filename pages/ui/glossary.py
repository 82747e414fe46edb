"""The glossary: a search box and the table of matching terms."""

from functools import cache, partial

import streamlit as st

from core.glossary import GlossaryEntry, search_entries
from core.parameters import StringParameter
from pages.i18n.translator import LANGUAGES, Translator, load_texts
from pages.ui import controls, reference_table

PAGE_ID = "glossary"
SEARCH = StringParameter("search", max_length=60)


@cache
def load_entries() -> tuple[GlossaryEntry, ...]:
    """Return all entries of the glossary."""
    texts = load_texts(PAGE_ID)
    return tuple(
        GlossaryEntry(
            url=f"{lesson}?view={view}",
            terms={lang: entry[lang][0] for lang in LANGUAGES},
            definitions={lang: entry[lang][1] for lang in LANGUAGES},
            synonyms=texts["synonyms"].get(entry_id, ()),
            id=entry_id,
        )
        for lesson, views in texts["terms"].items()
        for view, entries in views.items()
        for entry_id, entry in entries.items()
    )


def render_glossary(t: Translator) -> None:
    """Render the search box and its results in the language of `t`."""
    t = t.for_lesson(PAGE_ID)
    widget = partial(st.text_input, type="search", live=True, max_chars=SEARCH.max_length, autocomplete="off")
    query = controls.render_control(t, SEARCH, widget=widget, placeholder=t.format_plain("placeholder"))
    results = search_entries(load_entries(), query, t.lang)
    if not results:
        st.markdown(t("no_results", query=query))
        return
    st.markdown(t("results", term_count=len(results)))
    [other_lang] = set(LANGUAGES) - {t.lang}
    rows = (
        [
            reference_table.format_link(t, f"**{entry.terms[t.lang]}**", entry.url),
            entry.terms[other_lang],
            entry.definitions[t.lang],
        ]
        for entry in results
    )
    reference_table.render_table(t, "header", rows)
