"""A competition's ranking, from the scores in its submissions. A higher score is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from core.room.records import Submission

PUBLIC, PRIVATE, OVERFITTED = "public", "private", "overfitted"  # the names of a submission's scores


@dataclass(frozen=True)
class Standing:
    """A team with its `submissions`. `best` is the first with its highest public score, and is ranked."""

    submissions: tuple[Submission, ...]
    best: Submission
    public_rank: int
    private_rank: int | None  # None before the reveal

    @property
    def member_id(self) -> str:
        return self.best.member_id


def compute_ranks(scores: Sequence[float]) -> list[int]:
    """Return the rank of each of `scores`, from 1 for the highest. Equal scores share the better rank."""
    descending = sorted(scores, reverse=True)
    return [descending.index(score) + 1 for score in scores]


def rank_teams(submissions: Sequence[Submission]) -> list[Standing]:
    """Return the teams of `submissions`, by private rank if all have a private score, and else by public."""
    teams: dict[str, list[Submission]] = {}
    for submission in submissions:
        if PUBLIC in submission.scores:
            teams.setdefault(submission.member_id, []).append(submission)
    best = [max(own, key=lambda submission: submission.scores[PUBLIC]) for own in teams.values()]
    public_ranks = compute_ranks([submission.scores[PUBLIC] for submission in best])
    private_ranks: Sequence[int | None] = [None] * len(best)
    if all(PRIVATE in submission.scores for own in teams.values() for submission in own):
        private_ranks = compute_ranks([submission.scores[PRIVATE] for submission in best])
    standings = map(Standing, map(tuple, teams.values()), best, public_ranks, private_ranks, strict=True)
    return sorted(standings, key=lambda team: (team.private_rank or 0, team.public_rank, team.best.id))


def compute_selection_gain(standings: Sequence[Standing], score_name: str) -> float | None:
    """Return by how much the ranked submission exceeds the mean of its team's, in the score `score_name`.

    That is averaged over the `standings` with several submissions, and is None if there are none.
    """
    gains = [
        team.best.scores[score_name] - fmean(submission.scores[score_name] for submission in team.submissions)
        for team in standings
        if len(team.submissions) > 1
    ]
    return fmean(gains) if gains else None
