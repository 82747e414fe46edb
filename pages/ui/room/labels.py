"""The names of members, and the texts of questions."""

from dataclasses import dataclass
from typing import Any
from zlib import crc32

from core.room.records import Question
from core.room.state import RoomState
from pages.i18n.markdown import Markdown, escape_markdown
from pages.i18n.translator import Translator, load_texts
from pages.ui import navigation
from pages.ui.room.screens import PAGE_ID


def format_member_name(t: Translator, state: RoomState, member_id: str) -> str:
    """Return the generated name of `member_id` in `state`, as plain text in the language of `t`."""
    animals, member = load_texts(PAGE_ID)["animals"][t.lang], state.members.get(member_id)
    return f"{animals[crc32(member_id.encode()) % len(animals)]} {member.number if member else '?'}"


def find_question_entry(source: str) -> dict[str, Any] | None:
    """Return the table with `choices` and `correct_choice` that the untrusted `source` names, if any.

    The table has the text `question`, or is that text itself. A number in `source` indexes a list.
    """
    page_id, _, key = source.partition("/")
    entry: Any = load_texts(page_id) if page_id in navigation.get_page_ids() else None
    for name in key.split("."):
        if isinstance(entry, list):
            entry = {str(index): item for index, item in enumerate(entry)}
        entry = entry.get(name) if isinstance(entry, dict) else None
    return entry if isinstance(entry, dict) and entry.keys() >= {"choices", "correct_choice"} else None


@dataclass(frozen=True)
class QuestionTexts:
    """A question and its choices. Translated ones are `Markdown`, and typed ones are plain text."""

    question: str
    choices: tuple[str, ...]

    def escape_texts(self) -> QuestionTexts:
        """Return a copy in which every text is Markdown."""
        return QuestionTexts(escape_markdown(self.question), tuple(map(escape_markdown, self.choices)))


def get_question_texts(t: Translator, question: Question) -> QuestionTexts:
    """Return the texts of `question` in the language of `t`, with one for each of its choices."""
    text, choices = question.text, question.choices
    if entry := find_question_entry(question.source):
        text = Markdown(entry.get("question", entry)[t.lang])
        choices = tuple(map(Markdown, entry["choices"][t.lang]))
    return QuestionTexts(text, (*choices, *[""] * question.choice_count)[: question.choice_count])
