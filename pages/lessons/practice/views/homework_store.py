"""The homework in the browser's storage: each pupil's hand-in, and which of them this tab has open."""

from collections.abc import Callable

from core.exceptions import DataError
from core.practice.homework.assignment import Assignment
from core.practice.homework.hand_in import FORMAT_VERSION, HandIn, parse_hand_in, serialize_hand_in
from core.practice.homework.marking import mark_hand_in
from core.practice.progress import Attempt, StepId
from pages.runtime import browser_storage
from pages.runtime.browser_storage import Store

# The entry "<assignment id>.<token>" is a hand-in file without comments.
STORE = Store("browser", f"lab/homework/{FORMAT_VERSION}/")
# The entry "<assignment id>" is a token. It ends with the tab, so that the next pupil is asked for a name.
OPEN_STORE = Store("tab", "lab/open-homework/1/")
MAX_LISTED_COUNT = 100


def _format_entry_name(assignment: Assignment, token: str) -> str:
    return f"{assignment.id}.{token}"


def _parse_entry(text: str) -> HandIn | None:
    try:
        hand_in = parse_hand_in(text.encode(errors="replace"))
    except DataError:
        return None
    return None if hand_in.is_edited else hand_in  # saving it again would renew its checksum


def is_loaded() -> bool:
    """Return whether the browser has reported both stores. If not, the page reruns once it has."""
    return all([browser_storage.is_loaded(STORE), browser_storage.is_loaded(OPEN_STORE)])


def load_hand_in(assignment: Assignment, token: str) -> HandIn | None:
    """Return the stored hand-in with `token` for `assignment`, if any."""
    return _parse_entry(browser_storage.get_entries(STORE).get(_format_entry_name(assignment, token), ""))


def load_open_hand_in(assignment: Assignment) -> HandIn | None:
    """Return the hand-in for `assignment` that this tab has open, if any."""
    return load_hand_in(assignment, browser_storage.get_entries(OPEN_STORE).get(assignment.id, ""))


def list_hand_ins(assignment: Assignment | None) -> list[HandIn]:
    """Return the stored hand-ins for `assignment`, or for all assignments if it is None, by name."""
    prefix = _format_entry_name(assignment, "") if assignment else ""
    texts = [text for name, text in browser_storage.get_entries(STORE).items() if name.startswith(prefix)]
    hand_ins = filter(None, map(_parse_entry, texts[-MAX_LISTED_COUNT:]))
    return sorted(hand_ins, key=lambda hand_in: (hand_in.name.casefold(), hand_in.assignment.title))


def _save_hand_in(hand_in: HandIn) -> None:
    name = _format_entry_name(hand_in.assignment, hand_in.token)
    browser_storage.update_entries(STORE, {name: serialize_hand_in(hand_in)})


def open_hand_in(hand_in: HandIn) -> None:
    """Open `hand_in` in this tab, and store it unless the stored version has at least as much work."""
    stored = load_hand_in(hand_in.assignment, hand_in.token)
    if not stored or stored.entry_count < hand_in.entry_count:
        _save_hand_in(hand_in)
    browser_storage.update_entries(OPEN_STORE, {hand_in.assignment.id: hand_in.token})


def close_hand_in(hand_in: HandIn) -> None:
    """Make this tab ask for a name again in place of showing `hand_in`, which stays stored."""
    browser_storage.update_entries(OPEN_STORE, {hand_in.assignment.id: None})


def delete_hand_in(hand_in: HandIn) -> None:
    """Delete `hand_in` from the browser."""
    close_hand_in(hand_in)
    browser_storage.update_entries(STORE, {_format_entry_name(hand_in.assignment, hand_in.token): None})


def record_action(shown: HandIn, step_id: StepId, update: Callable[[Attempt], Attempt]) -> None:
    """In a callback, apply `update` to the stored version of `shown`, if `step_id` is its current step."""
    if hand_in := load_hand_in(shown.assignment, shown.token):  # another tab may have changed or deleted it
        exercise_index = hand_in.assignment.kinds.index(step_id.kind)
        attempt = mark_hand_in(hand_in).exercises[exercise_index].attempt
        if len(attempt.outcomes) == step_id.step_index:
            _save_hand_in(hand_in.with_log(exercise_index, update(attempt).log))
