"""A competition's entries: their parameters, their scores, and the verdict on the leaderboard."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import registry
from core.estimators import ModelConfig
from core.exceptions import DataError
from core.model_selection.diagnosis import compare_losses, compute_losses
from core.model_selection.final_model import fit_final_model
from core.model_selection.project import Project
from core.model_selection.splits import SplitOptions
from core.model_selection.tuning import list_secondary_parameters
from core.parameters import ChoiceParameter, IndexSetParameter
from core.room.competition_data import CompetitionData
from core.room.leaderboard import OVERFITTED, PRIVATE, PUBLIC, rank_teams
from core.room.records import Submission
from core.scoring import DEFAULT_SCORERS
from core.tables.size_limits import MAX_COLUMNS

FEATURE_NUMBERS = IndexSetParameter("features", (), MAX_COLUMNS)
IMPUTE_STRATEGY = ChoiceParameter("fill", "median", ("median", "mean"))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """An entry's scores, and its loss on each private test row."""

    public: float
    private: float
    private_losses: np.ndarray


def serialize_entry(project: Project, config: ModelConfig) -> dict[str, str]:
    """Return the parameters of `config` with the features and the imputation of `project`."""
    model, all_features = config.model, project.dataset.features
    numbers = tuple(all_features.index(feature) + 1 for feature in project.features)
    return {
        "model": model.id,
        **({model.grid.name: str(config[model.grid.name])} if model.grid.name else {}),
        **{item.name: item.serialize(config[item.name]) for item in list_secondary_parameters(model)},
        FEATURE_NUMBERS.name: FEATURE_NUMBERS.serialize(numbers),
        IMPUTE_STRATEGY.name: project.impute_strategy,
    }


def parse_entry(data: CompetitionData, params: Mapping[str, str]) -> tuple[Project, ModelConfig]:
    """Return the project on all training rows of `data`, and the model, that the untrusted `params` describe.

    Raise DataError if they are invalid.
    """
    dataset = data.training
    try:
        model = registry.get_models(dataset.task)[params["model"]]
        values = {item.name: item.parse(params[item.name]) for item in list_secondary_parameters(model)}
        if name := model.grid.name:
            values[name] = {str(value): value for value in model.grid.values}[params[name]]
        features = [dataset.features[n - 1] for n in FEATURE_NUMBERS.parse(params[FEATURE_NUMBERS.name])]
        strategy = IMPUTE_STRATEGY.parse(params[IMPUTE_STRATEGY.name])
    except (LookupError, ValueError) as error:
        raise DataError("invalid_entry") from error
    config, training, test = (
        model.create_config(**values),
        dataset.frame,
        pd.concat([data.public, data.private]),
    )
    if not features or config.min_training_rows > len(training):
        raise DataError("invalid_entry")
    X_train, X_test = training[features], test[features]
    y_train, y_test, scorer = training[dataset.target], test[dataset.target], DEFAULT_SCORERS[dataset.task]
    return Project(dataset, SplitOptions(), strategy, X_train, X_test, y_train, y_test, False, scorer), config


def evaluate_entry(data: CompetitionData, params: Mapping[str, str]) -> Evaluation:
    """Return the scores on the test rows of `data` of the entry `params`, fitted on all training rows."""
    project, config = parse_entry(data, params)
    predicted = np.split(fit_final_model(project, config).predict(project.X_test), [len(data.public)])
    actual = np.split(project.y_test.to_numpy(), [len(data.public)])
    public, private = map(float, map(project.scorer.compute, actual, predicted, strict=True))
    if not math.isfinite(public + private):
        raise DataError("value_too_large")
    return Evaluation(public, private, compute_losses(project.dataset.task, actual[1], predicted[1]))


def score_privately(
    submissions: Sequence[Submission], evaluations: Mapping[str, Evaluation]
) -> dict[str, dict[str, float]]:
    """Return the private scores of `submissions` by name, from their `evaluations` by query.

    A team that chose among several submissions has overfitted the leaderboard if a model with a lower public
    score, from any team, is clearly better on the private rows. Those rows took no part in the choice.
    """
    scores = {item.name: {PRIVATE: evaluations[item.query].private} for item in submissions}
    public_scores = {item.query: item.scores[PUBLIC] for item in submissions if PUBLIC in item.scores}

    def is_overfitted(query: str) -> bool:
        outranked = [other for other in public_scores if public_scores[other] < public_scores[query]]
        losses = [evaluations[other].private_losses for other in (query, *outranked)]
        return bool(outranked) and bool(compare_losses(losses)[0].any())

    best = [team.best for team in rank_teams(submissions) if len(team.submissions) > 1]
    verdicts = {query: is_overfitted(query) for query in {submission.query for submission in best}}
    for submission in best:
        scores[submission.name][OVERFITTED] = float(verdicts[submission.query])
    return scores
