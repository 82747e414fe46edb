"""An assignment and its text in a link. The text holds all of it, so the server stores nothing."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from hashlib import sha256

from core.exceptions import DataError
from core.practice.answer_parser import clean_text
from core.practice.catalog import KINDS
from core.practice.worksheet import MARK_ALPHABET, MARK_LENGTH

FORMAT_VERSION = 1
MAX_TITLE_LENGTH = 60
MAX_TEXT_LENGTH = 2_000
TEXT_PATTERN = re.compile(
    r"(?P<payload>(?P<version>[0-9]{1,3})\.(?P<fields>[\w.-]+))\.(?P<id>[A-Z]+)", re.ASCII
)


def _compute_id(payload: str) -> str:
    digest = sha256(payload.encode()).digest()
    return "".join(MARK_ALPHABET[byte % len(MARK_ALPHABET)] for byte in digest[:MARK_LENGTH])


@dataclass(frozen=True)
class Assignment:
    """One exercise of each of `kinds`, in that order."""

    kinds: tuple[str, ...]
    title: str = ""

    @property
    def _payload(self) -> str:
        title = urlsafe_b64encode(self.title.encode()).decode().rstrip("=")
        return f"{FORMAT_VERSION}.{'-'.join(self.kinds)}.{title}"

    @property
    def id(self) -> str:
        """Five letters that tell assignments apart, and that serve as the checksum of `text`."""
        return _compute_id(self._payload)

    @property
    def text(self) -> str:
        """Version, kinds, title in base64 and `id`, in characters that need no escaping in a URL."""
        return f"{self._payload}.{self.id}"


def parse_assignment(text: str) -> Assignment:
    """Return the assignment with `text`. Raise DataError if it is damaged or from a later release."""
    match = TEXT_PATTERN.fullmatch(text) if len(text) <= MAX_TEXT_LENGTH else None
    if not match or match["id"] != _compute_id(match["payload"]):
        raise DataError("damaged_assignment")
    kinds_text, _, encoded_title = match["fields"].partition(".")
    kinds = tuple(dict.fromkeys(kinds_text.split("-")))
    if int(match["version"]) != FORMAT_VERSION or not set(kinds) <= KINDS.keys():
        raise DataError("newer_assignment")
    try:
        title = urlsafe_b64decode(f"{encoded_title}==").decode()
    except ValueError as error:
        raise DataError("damaged_assignment") from error
    return Assignment(kinds, clean_text(title, MAX_TITLE_LENGTH))
