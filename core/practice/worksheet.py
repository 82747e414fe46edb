"""A class's worksheets, all derived from one secret.

Teachers keep the URLs of their answer keys, so the output for a `Worksheet` must not change. That includes
every HMAC message.
"""

import hmac
import re
import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from core.parameters import Parameter
from core.practice.catalog import KINDS, generate_exercise
from core.practice.exercise import Exercise

MAX_CANDIDATE_COUNT = 12  # per exercise, to find one that no other variant has
MARK_ALPHABET = "BCDFGHJKLMNPRSTVWXZ"  # no vowel and no digit, so that a mark is neither a word nor a seed
MARK_LENGTH = 5
Variant = tuple[Exercise, ...]


def generate_secret() -> str:
    """Return 128 random bits as 32 hexadecimal digits."""
    return secrets.token_hex(16)


@dataclass(frozen=True)
class SecretParameter(Parameter[str]):
    """A string in the format of `generate_secret`. Anything shorter is rejected."""

    def parse(self, text: str) -> str:
        self._check_text(bool(re.fullmatch("[0-9a-f]{32}", text)), "32 hexadecimal digits", text)
        return text


@dataclass(frozen=True)
class Worksheet:
    """`count` exercises of `kinds`. Changing any field changes all exercises, so an old key is useless."""

    secret: str
    kinds: tuple[str, ...]
    count: int

    def derive_integer(self, purpose: str) -> int:
        """Return 256 bits for `purpose` that reveal nothing about `secret` or any other derived integer."""
        message = f"{','.join(self.kinds)}:{self.count}:{purpose}"
        return int.from_bytes(hmac.digest(self.secret.encode(), message.encode(), "sha256"))

    @property
    def sheet_id(self) -> str:
        """The identifier that is printed on the sheets and on their answer key, to match them."""
        integers = (self.derive_integer(f"mark:{index}") for index in range(MARK_LENGTH))
        return "".join(MARK_ALPHABET[integer % len(MARK_ALPHABET)] for integer in integers)

    @property
    def exercise_kinds(self) -> list[str]:
        """The kind of each exercise. Every topic occurs once before any repeats, and so does every kind."""
        shuffled = sorted(self.kinds, key=lambda kind: self.derive_integer(f"kind:{kind}"))
        topics = [KINDS[kind] for kind in shuffled]
        rank_in_topic = {kind: topics[:index].count(KINDS[kind]) for index, kind in enumerate(shuffled)}
        round_robin = cycle(sorted(shuffled, key=rank_in_topic.__getitem__))
        return sorted(islice(round_robin, self.count), key=self.kinds.index)


def _get_fingerprint(exercise: Exercise) -> str:
    """Return a string that is equal for exercises that look the same to a pupil."""
    step_values = [step.values for step in exercise.steps]
    return repr((exercise.kind, exercise.values, exercise.table, exercise.plot, step_values))


def _iter_candidates(
    worksheet: Worksheet, kind: str, variant_index: int, exercise_index: int
) -> Iterator[Exercise]:
    """Yield exercises of `kind`. Bit 256 puts each seed far beyond the range of the `seed` parameter."""
    for candidate_index in range(MAX_CANDIDATE_COUNT):
        seed = 1 << 256 | worksheet.derive_integer(f"{variant_index}:{exercise_index}:{candidate_index}")
        yield generate_exercise(kind, seed)


def _choose_least_used(
    candidates: Iterator[Exercise], variant: list[Exercise], use_counts: Counter[str]
) -> Exercise:
    """Return the first unused one of `candidates`, or else the least used one that is not in `variant`."""
    used_candidates = []
    for candidate in candidates:
        fingerprint = _get_fingerprint(candidate)
        if not use_counts[fingerprint]:
            return candidate
        used_candidates.append((fingerprint, candidate))
    variant_fingerprints = set(map(_get_fingerprint, variant))
    return min(used_candidates, key=lambda pair: (pair[0] in variant_fingerprints, use_counts[pair[0]]))[1]


def generate_variants(worksheet: Worksheet, variant_count: int) -> tuple[Variant, ...]:
    """Return `variant_count` variants of `worksheet`, with equal kinds and points but different numbers.

    A larger `variant_count` leaves the earlier variants unchanged.
    """
    variants: list[Variant] = []
    use_counts: Counter[str] = Counter()
    exercise_kinds = worksheet.exercise_kinds
    for variant_index in range(variant_count):
        exercises: list[Exercise] = []
        for exercise_index, kind in enumerate(exercise_kinds):
            candidates = _iter_candidates(worksheet, kind, variant_index, exercise_index)
            exercises.append(_choose_least_used(candidates, exercises, use_counts))
            use_counts[_get_fingerprint(exercises[-1])] += 1
        variants.append(tuple(exercises))
    return tuple(variants)
