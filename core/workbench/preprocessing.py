"""What the preprocessor learns from the training rows, and its output for a few of them."""

from dataclasses import dataclass

import pandas as pd

from core.expressions import Calculation, make_variable
from core.model_selection.project import Project

EXAMPLE_COUNT = 4


@dataclass(frozen=True, eq=False)
class PreprocessingSummary:
    columns: list[
        tuple[str, str | None]
    ]  # each output column's feature and, unless numeric, its category or word
    before: pd.DataFrame  # a few training rows, including incomplete ones if there are any
    after: pd.DataFrame  # the same rows, with a column for each of `columns`
    fill_values: dict[str, float | str]
    scales: dict[str, tuple[float, float]]  # mean and standard deviation

    def explain_scaling(self, feature: str, row_index: int) -> Calculation:
        """Return the standardized value of `feature` in the example row `row_index`, after imputation."""
        value, (mean, std) = self.before.loc[row_index, feature], self.scales[feature]
        x = make_variable("x", self.fill_values[feature] if pd.isna(value) else value)  # type: ignore[arg-type]
        return Calculation("z", (x - make_variable(r"\mu", mean)) / make_variable(r"\sigma", std), ".2f")


def summarize_preprocessing(project: Project) -> PreprocessingSummary:
    """Return the statistics and example rows of a preprocessor fitted on the training rows of `project`."""
    X = project.X_train
    preprocessor = project.build_preprocessor().fit(X)
    columns: list[tuple[str, str | None]] = []
    fill_values: dict[str, float | str] = {}
    scales = {}
    for feature_type, (_, features) in project.transformers.items():
        imputer, transformer = preprocessor.named_transformers_[feature_type]
        fill_values |= dict(zip(features, imputer.statistics_, strict=True))
        if feature_type == "numeric":
            scales = dict(zip(features, zip(transformer.mean_, transformer.scale_, strict=True), strict=True))
            columns += [(feature, None) for feature in features]
        else:
            for feature, categories in zip(features, transformer.categories_, strict=True):
                columns += [(feature, str(category)) for category in categories]
    for _, transformer, feature in preprocessor.transformers_:
        if feature in project.text_features:
            columns += [(feature, word) for word in transformer.get_feature_names_out()]
    missing_patterns = X.isna()[X.isna().any(axis=1)].drop_duplicates()
    example_indices = missing_patterns.index[: EXAMPLE_COUNT // 2].append(X.index).unique()[:EXAMPLE_COUNT]
    before = X.loc[example_indices].sort_index()
    after = pd.DataFrame(preprocessor.transform(before), before.index)
    return PreprocessingSummary(columns, before, after, fill_values, scales)
