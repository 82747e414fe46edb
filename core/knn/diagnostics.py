"""Properties of a training set that limit kNN: conflicting labels, and a feature that dominates distances."""

from core.model_selection.splits import Split


def count_conflicting_rows(split: Split) -> int:
    """Return how many training rows of `split` any model must misclassify.

    These are the rows outside the majority class of their group of rows with identical features.
    """
    feature_columns = [split.X_train[column] for column in split.X_train]
    class_counts = split.y_train.groupby(feature_columns).value_counts()
    majority_counts = class_counts.groupby(level=list(range(len(feature_columns)))).max()
    return int(len(split.y_train) - majority_counts.sum())


def find_max_variance_feature(split: Split) -> tuple[str, float]:
    """Return the training column of `split` with the highest variance, and its share of the total.

    That is also its share of the squared distances between unscaled rows.
    """
    variances = split.X_train.var()
    return variances.idxmax(), float(variances.max() / (variances.sum() or 1))
