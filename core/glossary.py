"""Glossary search that ignores case, diacritics, punctuation, spelling variants and inflection."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

SPELLING_VARIANTS = {"ae": "a", "oe": "o", "ue": "u", "z": "s", "our": "or"}
# English and German endings, each with what replaces it in the base form.
INFLECTIONS = (
    *((ending, "") for ending in ("", "s", "es", "ed", "ing", "e", "en", "em", "er", "ern", "n", "t")),
    *(("ies", "y"), ("ves", "f"), ("ices", "ix"), ("izen", "ix"), ("en", "um"), ("a", "um"), ("a", "on")),
)
MIN_STEM_LENGTH = 3


@dataclass(frozen=True)
class GlossaryEntry:
    url: str  # of the view that teaches it
    terms: Mapping[str, str]  # by language
    definitions: Mapping[str, str]  # by language
    synonyms: Sequence[str] = ()  # in any language; they are found but not shown
    id: str = ""  # identifies its flash card, in browsers and in Anki

    @property
    def names(self) -> tuple[str, ...]:
        return *self.terms.values(), *self.synonyms


def normalize_text(text: str) -> str:
    """Return `text` without case, diacritics, spaces and punctuation. It is also a dictionary sort key."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))


@lru_cache(4096)
def _list_spellings(text: str) -> tuple[str, str]:
    """Return `text` normalized, and in a form that is equal for ü and ue, and for British and American."""
    normalized = normalize_text(text)
    return normalized, re.sub("|".join(SPELLING_VARIANTS), lambda m: SPELLING_VARIANTS[m[0]], normalized)


@lru_cache(256)
def _list_base_forms(word: str) -> frozenset[str]:
    """Return the spellings of `word`, and each form of which it may be a plural or another inflection."""
    spellings = _list_spellings(word)
    base_forms = (
        spelling.removesuffix(ending) + replacement
        for spelling in spellings
        for ending, replacement in INFLECTIONS
        if spelling.endswith(ending) and len(spelling) - len(ending) >= MIN_STEM_LENGTH
    )
    return frozenset({*base_forms, *(spelling or word for spelling in spellings)})


def matches_query(query: str, texts: Iterable[str]) -> bool:
    """Return whether a base form of each word of `query` is a substring of one of `texts`."""
    searchable_text = " ".join(spelling for text in texts for spelling in _list_spellings(text))
    return all(any(form in searchable_text for form in _list_base_forms(word)) for word in query.split())


def _has_exact_name(entry: GlossaryEntry, query: str) -> bool:
    """Return whether `query` is one of the names of `entry`, or an inflection of it. "A, b (c)" has three."""
    names = (name for text in entry.names for name in re.split(r"[,()]", text))
    return any(not _list_base_forms(query).isdisjoint(_list_spellings(name)) for name in names if name)


def search_entries(entries: Iterable[GlossaryEntry], query: str, lang: str) -> list[GlossaryEntry]:
    """Return the `entries` that match `query` by a name in any language, or by their definition in `lang`.

    Exact names come first, then parts of names, then definitions. Each group is in alphabetical order.
    """

    def get_rank(entry: GlossaryEntry) -> tuple[bool, bool, str]:
        is_exact, is_named = _has_exact_name(entry, query), matches_query(query, entry.names)
        return not is_exact, not is_named, normalize_text(entry.terms[lang])

    matching = (entry for entry in entries if matches_query(query, [*entry.names, entry.definitions[lang]]))
    return sorted(matching, key=get_rank)
