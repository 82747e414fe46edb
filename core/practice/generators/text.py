"""An exercise on naive Bayes for text."""

import math
from dataclasses import replace

from core.expressions import Calculation
from core.practice.exercise import Exercise, NumberStep, Table
from core.practice.rng import StableRandom
from core.text import naive_bayes


def generate_spam_filter_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on a message whose only known word occurs several times."""
    message_counts = rng.sample_int(6, 12), rng.sample_int(3, 9)  # not spam, then spam
    totals = [rng.sample_int(4, 7) * message_count for message_count in message_counts]
    occurrences, word_count = (rng.sample_int(1, 6), rng.sample_int(2, 9)), rng.sample_int(20, 30, 5)
    repeat_count = rng.sample_int(2, 3)
    likelihoods = [
        naive_bayes.explain_likelihood(index, occurrences[index], totals[index], 1, word_count)
        for index in (0, 1)
    ]
    contribution = naive_bayes.explain_contribution(likelihoods, repeat_count)
    prior = naive_bayes.explain_prior(message_counts)
    log_odds = Calculation("z", prior.result + contribution.result, ".2f")
    s, z = float(contribution), float(log_odds)
    if not (float(prior) and abs(s) > 0.5 and 0.3 < abs(z) < 2.5):
        return None

    def build_likelihood_step(step_id: str, index: int) -> NumberStep:
        count, total = occurrences[index], totals[index]
        distractors = {"unsmoothed": count / total, "no_vocabulary": (count + 1) / total}
        return NumberStep(step_id, likelihoods[index], distractors)

    probability = replace(naive_bayes.explain_probability(z), number_format=".3f")
    steps = (
        build_likelihood_step("in_spam", 1),
        build_likelihood_step("in_ham", 0),
        NumberStep(
            "contribution",
            contribution,
            {"once": s / repeat_count, "inverted": -s, "log10": s / math.log(10)},
        ),
        NumberStep("log_odds", log_odds, {"no_prior": s, "inverted_prior": s - float(prior)}, (prior,)),
        NumberStep("probability", probability, {"other_class": 1 - float(probability)}),
    )
    table: Table = (
        ("training_set", "spam", "ham"),
        ("messages", *reversed(message_counts)),
        ("all_words", *reversed(totals)),
        ("word", *reversed(occurrences)),
    )
    return Exercise("text?view=filter", {"vocabulary": word_count, "count": repeat_count}, steps, table)
