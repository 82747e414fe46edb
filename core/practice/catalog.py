"""Every kind of exercise, by topic. A kind and a seed give the same exercise in every release."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from core.practice.exercise import Exercise
from core.practice.generators import (
    basics,
    design_matrix,
    digits,
    fitting,
    further,
    knn,
    logistic,
    metrics,
    neural_network,
    optimization,
    regression,
    text,
    tree,
    validation,
)
from core.practice.rng import StableRandom
from core.practice.rounding import is_well_posed

# The keys are stored in URLs and in browsers, and a kind is part of the RNG's seed. They must not change.
GENERATORS: dict[str, dict[str, Callable[[StableRandom], Exercise | None]]] = {
    "basics": {
        "learning": basics.generate_learning_exercise,
        "split": basics.generate_split_exercise,
        "scaling": basics.generate_scaling_exercise,
        "encoding": basics.generate_encoding_exercise,
    },
    "knn": {
        "vote": knn.generate_vote_exercise,
        "distance": knn.generate_distance_exercise,
        "pixels": digits.generate_pixels_exercise,
    },
    "tree": {
        "gini": tree.generate_gini_exercise,
        "entropy": tree.generate_entropy_exercise,
        "better_split": tree.generate_better_split_exercise,
    },
    "regression": {
        "prediction": regression.generate_prediction_exercise,
        "errors": regression.generate_errors_exercise,
        "shapes": design_matrix.generate_shapes_exercise,
        "normal_equations": design_matrix.generate_normal_equations_exercise,
        "collinearity": design_matrix.generate_collinearity_exercise,
        "features": design_matrix.generate_features_exercise,
    },
    "logistic": {
        "sigmoid": logistic.generate_sigmoid_exercise,
        "threshold": logistic.generate_threshold_exercise,
    },
    "fitting": {
        "descent": fitting.generate_descent_exercise,
        "diagnosis": fitting.generate_diagnosis_exercise,
        "bias_variance": fitting.generate_bias_variance_exercise,
        "penalty": fitting.generate_penalty_exercise,
        "descent_steps": optimization.generate_descent_steps_exercise,
        "convexity": optimization.generate_convexity_exercise,
        "penalty_choice": optimization.generate_penalty_choice_exercise,
    },
    "metrics": {"matrix": metrics.generate_matrix_exercise, "harm": metrics.generate_harm_exercise},
    "validation": {
        "folds": validation.generate_folds_exercise,
        "learning_curve": validation.generate_learning_curve_exercise,
    },
    "further": {
        "kernel": further.generate_kernel_exercise,
        "boosting": further.generate_boosting_exercise,
        "probabilities": further.generate_probabilities_exercise,
        "backpropagation": neural_network.generate_backpropagation_exercise,
    },
    "text": {"spam_filter": text.generate_spam_filter_exercise},
}
TOPICS = {topic: tuple(kinds) for topic, kinds in GENERATORS.items()}
KINDS = {kind: topic for topic, kinds in TOPICS.items() for kind in kinds}  # maps each kind to its topic


@lru_cache(2048)
def generate_exercise(kind: str, seed: int) -> Exercise:
    """Return the first well-posed exercise that the generator of `kind` produces from `seed`."""
    rng, topic = StableRandom(f"{kind}:{seed}"), KINDS[kind]
    while True:
        exercise = GENERATORS[topic][kind](rng)
        if exercise is not None and is_well_posed(exercise):
            return replace(exercise, kind=kind, topic=topic, seed=seed)
