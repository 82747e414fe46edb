"""The concept questions in data/text/concepts.toml."""

from dataclasses import dataclass
from functools import cache

from core.practice.quiz import CONCEPT_KIND
from pages.i18n.translator import load_texts


@dataclass(frozen=True)
class Concept:
    """A concept question in one language, as plain text."""

    url: str  # of the view that teaches it
    question: str
    options: tuple[str, ...]  # the correct one is first
    explanation: str


@cache
def load_concepts(lang: str) -> dict[str, Concept]:
    """Return the concept questions in `lang`, by item id."""
    concepts = {}
    for name, entry in load_texts("concepts").items():
        question, *options, explanation = entry["text"][lang]
        concepts[f"{CONCEPT_KIND}.{name}"] = Concept(entry["url"], question, tuple(options), explanation)
    return concepts
