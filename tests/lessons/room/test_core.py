"""The room's rules, against a plain model of a classroom, and its stored format."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from core.exceptions import DataError
from core.room import commands, identity, records
from core.room import state as room_state
from core.room.commands import Step
from core.room.record_format import _sign_payload, parse_record, serialize_record
from core.room.records import Broadcast, Collection, Competition, Member, Phase, Question, Submission, Vote
from core.room.results import build_results
from core.room.state import RoomState, merge_records
from core.room.throttle import Throttle
from core.tables.writer import format_csv

SECRET = "0123456789abcdef0123456789abcdef"
QUESTION = Question(text="Why?", choices=("a", "b", "c"), choice_count=3, correct_choice=1)
MEMBER_IDS = [f"member{number}" for number in range(5)]
SUBMISSION_LIMIT = 3


def start_room(activity, member_ids=MEMBER_IDS):
    """Return a state in which `member_ids` are present and `activity` has started, and that activity."""
    state = commands.start_activity(RoomState(), 1, activity)
    for member_id in member_ids:
        state = commands.join_room(state, 2, member_id)
    return state, state.activities[-1]


class Classroom:
    """A server and the browsers' stored texts, with the votes and submissions that it has confirmed."""

    def __init__(self, rng):
        self.rng, self.now = rng, 1000
        self.state, self.competition = start_room(
            Competition(table_query="data=iris", limit=SUBMISSION_LIMIT), []
        )
        self.storage = {owner_id: {} for owner_id in ("", *MEMBER_IDS)}
        self.history, self.shown_questions = [], []
        self.connected_ids, self.votes, self.submissions = set(), {}, Counter()
        self.save_records("")

    def apply_command(self, command, *args):
        self.now += self.rng.choice([1, 5])
        self.state = command(self.state, self.now, *args)

    def save_records(self, owner_id):
        stored = self.storage[owner_id]
        for record in self.state.iter_records():
            if owner_id in ("", record.owner_id) and stored.get((record.group, record.name)) != record:
                stored[record.group, record.name] = record
                self.history.append(record)

    def restore_records(self, stored):
        texts = [serialize_record(SECRET, record) for record in stored]
        self.rng.shuffle(texts)
        self.state = merge_records(self.state, (parse_record(SECRET, text) for text in texts))

    def connect_member(self):
        member_id = self.rng.choice(MEMBER_IDS)
        self.restore_records(self.storage[member_id].values())
        self.apply_command(commands.join_room, member_id)
        self.connected_ids.add(member_id)
        self.save_records(member_id)

    def send_response(self):
        if not self.connected_ids:
            return
        member_id = self.rng.choice(sorted(self.connected_ids))
        with suppress(DataError):
            if self.shown_questions and self.rng.random() < 0.8:
                question, choice = self.rng.choice(self.shown_questions[-2:]), self.rng.randint(1, 3)
                self.apply_command(commands.cast_vote, question, member_id, choice)
                assert (question.id, question.round) == self.open_round
                self.votes[question.id, question.round, member_id] = choice
            else:
                query = f"k={self.rng.randint(1, 9)}"
                self.apply_command(commands.add_submission, self.competition, member_id, query, {})
                self.submissions[member_id] += 1
        self.save_records(member_id)

    def advance_question(self):
        if (question := self.state.find_active(Question)) and self.rng.random() < 0.8:
            self.apply_command(
                commands.apply_step, question, self.rng.choice(commands.list_steps(self.state, question))
            )
        else:
            self.apply_command(commands.start_activity, QUESTION)
        question = self.state.find_active(Question)
        self.open_round = question and question.is_open and (question.id, question.round)
        self.shown_questions += [question] if question else []
        self.save_records("")

    def replay_old_records(self):
        self.restore_records(self.rng.choices(self.history, k=3))

    def restart_server(self):
        """The host's copy may lack the latest votes, and the members reconnect later, one by one."""
        self.state, self.connected_ids = RoomState(), set()
        self.restore_records(self.storage[""].values())


@pytest.mark.parametrize(
    "seed", [*range(20), *(pytest.param(n, marks=pytest.mark.thorough) for n in range(20, 300))]
)
def test_any_order_of_joins_votes_repeats_and_restarts_counts_each_last_vote_once(seed):
    room = Classroom(rng := Random(seed))
    events = [
        room.connect_member,
        room.send_response,
        room.advance_question,
        room.replay_old_records,
        room.restart_server,
    ]
    for event in rng.choices(events, weights=[6, 14, 3, 2, 1], k=150):
        event()
    for member_id in MEMBER_IDS:
        room.restore_records(room.storage[member_id].values())
    assert room.votes
    votes = [record for record in room.state.iter_records() if isinstance(record, Vote)]
    assert {(vote.activity_id, vote.round, vote.member_id): vote.choice for vote in votes} == room.votes
    for question in room.shown_questions:
        counts = Counter(
            choice for key, choice in room.votes.items() if key[:2] == (question.id, question.round)
        )
        assert room.state.count_votes(question, question.round) == (counts[1], counts[2], counts[3])
    assert (
        Counter(item.member_id for item in room.state.list_submissions(room.competition)) == room.submissions
    )
    assert max(room.submissions.values(), default=0) <= SUBMISSION_LIMIT

    assert merge_records(RoomState(), rng.sample(room.history * 2, 2 * len(room.history))) == room.state


def test_changed_vote_wins_even_if_clock_was_set_back():
    state, question = start_room(QUESTION)
    first = commands.cast_vote(state, 5000, question, "member0", 1)
    second = commands.cast_vote(first, 4000, question, "member0", 2)
    assert merge_records(second, first.iter_records()).count_votes(question, 1) == (0, 1, 0)


@pytest.mark.parametrize(
    ("correct_count", "total", "is_offered"),
    [(0, 0, False), (1, 4, False), (1, 3, True), (2, 3, True), (3, 4, False)],
)
def test_second_vote_is_offered_from_one_to_two_thirds_correct(correct_count, total, is_offered):
    state, question = start_room(QUESTION)
    for index in range(total):
        state = commands.cast_vote(state, 3, question, MEMBER_IDS[index], 1 if index < correct_count else 2)
    state = commands.apply_step(state, 4, question, Step.CLOSE)
    assert (Step.REVOTE in commands.list_steps(state, state.activities[0])) == is_offered


def test_repeated_step_and_vote_of_stranger_are_refused():
    state, question = start_room(QUESTION)
    with pytest.raises(DataError, match="activity_closed"):
        commands.cast_vote(state, 3, question, "stranger", 1)
    closed = commands.apply_step(state, 3, question, Step.CLOSE)
    assert commands.apply_step(closed, 4, question, Step.REVEAL) is closed


def test_member_who_has_left_counts_only_with_a_vote():
    state, question = start_room(QUESTION)
    state = commands.cast_vote(state, 3, question, "member0", 1)
    for member_id in ("member0", "member1"):
        state = commands.leave_room(state, 4, member_id)
    assert state.count_responses(question) == (1, 4)


def test_question_interrupts_neither_collection_nor_sent_screen():
    state, _ = start_room(Collection(link="a"))
    for activity in (Broadcast(link="b"), QUESTION, QUESTION):
        state = commands.start_activity(state, 3, activity)
    assert [activity.is_open for activity in state.activities] == [True, True, False, True]


def test_removed_submission_stays_removed_and_stays_counted():
    state, collection = start_room(Collection(limit=2))
    for query in ("a=1", "a=2"):
        state = commands.add_submission(state, 3, collection, "member0", query, {})
    removed = commands.remove_submission(state, 3, state.list_submissions(collection)[0])
    restored = merge_records(removed, state.iter_records())
    assert [submission.query for submission in restored.list_submissions(collection)] == ["a=2"]
    with pytest.raises(DataError, match="no_submissions_left"):
        commands.add_submission(restored, 4, collection, "member0", "a=3", {})


def test_limits_are_refused(monkeypatch):
    state, collection = start_room(Collection(), map(str, range(records.MAX_MEMBER_COUNT)))
    with pytest.raises(DataError, match="too_many_members"):
        commands.join_room(state, 3, "late")
    assert commands.join_room(state, 3, "0") is state
    with pytest.raises(DataError, match="submission_too_long"):
        commands.add_submission(state, 3, collection, "0", "a" * (records.MAX_SUBMISSION_LENGTH + 1), {})
    with pytest.raises(DataError, match="text_too_long"):
        replace(QUESTION, text="a" * (records.MAX_QUESTION_LENGTH + 1))
    monkeypatch.setattr(commands, "MAX_ACTIVITY_COUNT", 1)
    with pytest.raises(DataError, match="too_many_activities"):
        commands.start_activity(state, 3, QUESTION)
    monkeypatch.setattr(room_state, "MAX_ROOM_SIZE", state.size)
    with pytest.raises(DataError, match="room_storage_full"):
        commands.add_submission(state, 3, collection, "0", "a=1", {})
    assert commands.apply_step(state, 3, collection, Step.REVEAL).activities[0].phase == Phase.REVEALED


FROZEN_TEXTS = Path(__file__).with_name("stored_records_1.txt").read_text(encoding="ascii").splitlines()
FROZEN_RECORDS = [
    records.Settings(version=1, table_query="data=upload"),
    Member(version=1, id="a", number=2),
    Broadcast(version=1, id=1, link="knn?k=1"),
    replace(QUESTION, version=1, phase=Phase.CLOSED),
    Collection(version=1, limit=2),
    Competition(version=1, table_query="data=iris"),
    Vote(version=1, activity_id=1, round=2, member_id="a", choice=3),
    Submission(version=1, activity_id=1, member_id="a", id=0, query="k=1", scores={"mse": 0.5}),
]
FROZEN_IDS = ("b667d4efea8aa32eb40a807435e2b376", "D7XT5Q", "f3669e54481d6da6")


@pytest.mark.parametrize(
    ("text", "record"),
    list(zip(FROZEN_TEXTS, FROZEN_RECORDS, strict=True)),
    ids=lambda value: type(value).__name__,
)
def test_stored_format_1_is_read_and_written(text, record):
    assert parse_record(SECRET, text) == record
    assert serialize_record(SECRET, record) == text
    assert parse_record(SECRET[::-1], text) is None
    assert parse_record(SECRET, text.replace('"version":1', '"version":2')) is None


def test_stored_secret_and_token_keep_their_code_and_id():
    room_id = identity.derive_room_id(SECRET)
    assert (room_id, identity.derive_code(room_id), identity.derive_member_id(SECRET, room_id)) == FROZEN_IDS
    assert identity.normalize_code(" ab-c d ") == "ABCD"


@pytest.mark.parametrize(
    "payload",
    [
        "",
        "7",
        "[" * 100_000,
        '["member",[]]',
        '["unknown",{}]',
        '["member",{"version":1,"id":"a","number":"1","has_left":false}]',
        '["member",{"version":1,"id":"\\ud800","number":1,"has_left":false}]',
        f'["member",{{"version":1,"id":"{"a" * 999}","number":1,"has_left":false}}]',
        '["vote",{"version":1,"activity_id":1,"round":1,"member_id":"a","choice":9}]',
        '["broadcast",{"version":1,"id":1,"link":"","phase":"other","is_ended":false}]',
        '["submission",{"version":1,"activity_id":1,"member_id":"a","id":0,"query":"","scores":{"a":NaN},"is_removed":false}]',
    ],
    ids=lambda payload: payload[:20],
)
def test_signed_but_invalid_record_is_ignored(payload):
    assert parse_record(SECRET, _sign_payload(SECRET, payload) + payload) is None


def test_throttle_allows_burst_and_then_one_failure_for_each_interval():
    throttle, failure_times = Throttle(burst_count=3, interval_seconds=10), []
    for now in range(100, 135):
        if not throttle.get_wait_seconds(now):
            throttle = throttle.add_failure(now)
            failure_times.append(now)
    assert failure_times == [100, 101, 102, 110, 120, 130]


def test_results_have_a_row_for_each_response_and_no_formula():
    state, question = start_room(replace(QUESTION, text="=1+1"))
    state = commands.start_activity(commands.cast_vote(state, 3, question, "member0", 2), 4, Collection())
    state = commands.add_submission(state, 5, state.activities[-1], "member1", "a=1", {"mse": 0.5})
    table = build_results(state, lambda activity: getattr(activity, "text", "Lines"), str.upper)
    assert format_csv(table).decode("utf-8-sig").splitlines() == [
        "activity,kind,title,name,round,answer,correct,submission,parameters,mse",
        "1,question,'=1+1,MEMBER0,1,B,0,,,",
        "2,collection,Lines,MEMBER1,,,,1,a=1,0.5",
    ]
    assert format_csv(build_results(RoomState(), str, str)).count(b"\n") == 1
