"""An independent solution for each kind of exercise.

An oracle uses only what the pupil sees, and nothing from `core`. It takes the exercise, and its `values` as
keyword arguments, and returns the answer to each step.
"""

import math
import statistics
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import distance
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.model_selection import KFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import PolynomialFeatures

TASKS_BY_LEARNING_TYPE = {
    "classification": "birds postcodes loans mushrooms",
    "regression": "solar bakery cars delivery",
    "unsupervised": "songs reviews sensors shoppers",
    "reinforcement": "drone go lights gripper",
}
UNDERFITTING_REMEDIES = {"new_features", "less_penalty", "flexible"}


def get_table_body(exercise):
    """Return the table of `exercise` without its header row and header column."""
    return [row[1:] for row in exercise.table[1:]]


def get_single_item(candidates):
    """Return the item of `candidates`, which must have exactly one."""
    [item] = candidates
    return item


def find_min_key(scores):
    """Return the key of the minimum of `scores`, which must lead by more than 0.01."""
    first, second = sorted(scores, key=scores.get)[:2]
    assert scores[second] - scores[first] > 0.01
    return first


def solve_learning(exercise):
    return [
        get_single_item(
            learning_type
            for learning_type, tasks in TASKS_BY_LEARNING_TYPE.items()
            if step.values["task"] in tasks.split()
        )
        for step in exercise.steps
    ]


def solve_split(exercise, n, rare, training, validation, test):
    assert training + validation + test == 100
    sizes = [Fraction(n * test, 100), Fraction(n * training, 100), Fraction(rare * test, 100)]
    assert all(size.denominator == 1 for size in sizes)
    return [
        *sizes,
        {"preparing": "training", "tuning": "validation", "reporting": "test"}[exercise.steps[-1].id],
    ]


def solve_scaling(exercise, x):
    [values] = get_table_body(exercise)
    mean, std = statistics.mean(values), statistics.pstdev(values)
    return [mean, std, (x - mean) / std, np.interp(x, [min(values), max(values)], [0, 1])]


def solve_encoding(exercise, row, way, order):
    training = [(minutes, way) for subset, minutes, way in get_table_body(exercise) if subset == "training"]
    known_minutes = [minutes for minutes, _ in training if minutes != "?"]
    assert set(order) == {way for _, _, way in get_table_body(exercise)}
    one_hot = tuple(int(category == training[row - 1][1]) for category in order)
    column_count = 1 + len(order) + exercise.steps[2].values["districts"]
    return [statistics.mean(known_minutes), statistics.median(known_minutes), column_count, str(one_hot)]


def solve_vote(exercise, k, qx, qy):
    x, y, labels = get_table_body(exercise)
    assert [(p.x, p.y, p.label) for p in exercise.plot.points] == list(zip(x, y, labels, strict=True))
    [distances] = distance.cdist([(qx, qy)], np.transpose([x, y]))
    assert np.diff(np.sort(distances)).min() > 0.01
    voters = [labels[i] for i in distances.argsort()[:k]]
    return [
        f"P{distances.argmin() + 1}",
        distances.min(),
        voters.count("A"),
        get_single_item(statistics.multimode(voters)),
    ]


def solve_distance(exercise, s1, s2):
    a, b, q = get_table_body(exercise)
    scaled = {name: distance.seuclidean(q, row, [s1**2, s2**2]) for name, row in (("A", a), ("B", b))}
    return [distance.cityblock(q, a), distance.euclidean(q, a), scaled["A"], find_min_key(scaled)]


def compute_gini(counts):
    """Return the probability that two rows sampled with replacement from `counts` differ in class."""
    return Fraction(sum(n * (sum(counts) - n) for n in counts), sum(counts) ** 2)


def compute_weighted_impurity(compute_impurity, *children):
    """Return the mean of `compute_impurity` over `children`, weighted by their row counts."""
    return sum(sum(child) * compute_impurity(child) for child in children) / sum(map(sum, children))


def solve_gini(exercise, compute_impurity=compute_gini):
    parent, left, right = get_table_body(exercise)
    assert list(parent) == list(np.add(left, right))
    child_impurity = compute_weighted_impurity(compute_impurity, left, right)
    return [
        compute_impurity(parent),
        compute_impurity(left),
        compute_impurity(right),
        child_impurity,
        compute_impurity(parent) - child_impurity,
    ]


def solve_entropy(exercise):
    gini_answers = solve_gini(exercise, lambda counts: stats.entropy(counts, base=2))
    information = metrics.mutual_info_score(None, None, contingency=np.array(get_table_body(exercise)[1:]))
    return [*gini_answers[:-1], information / math.log(2)]


def solve_better_split(exercise):
    parent, *children = get_table_body(exercise)
    impurities = {
        "first": compute_weighted_impurity(compute_gini, *children[:2]),
        "second": compute_weighted_impurity(compute_gini, *children[2:]),
    }
    return [*impurities.values(), find_min_key(impurities), compute_gini(parent) - min(impurities.values())]


def solve_prediction(exercise, intercept):
    w, x, s = np.transpose(get_table_body(exercise))
    actual, extra_distance = exercise.steps[1].values["actual"], exercise.steps[2].values["further"]
    negative_importances = {
        row[0]: -abs(effect) for row, effect in zip(exercise.table[1:], w * s, strict=True)
    }
    return [
        intercept + w @ x,
        actual - intercept - w @ x,
        w @ np.add(x, [0, 0, extra_distance, 0]) - w @ x,
        find_min_key(negative_importances),
    ]


def solve_errors(exercise, n):
    scorers = (
        metrics.mean_absolute_error,
        metrics.mean_squared_error,
        metrics.root_mean_squared_error,
        metrics.r2_score,
    )
    return [scorer(*get_table_body(exercise)) for scorer in scorers]


def solve_shapes(exercise, n, p):
    X = np.c_[np.ones(n), np.random.default_rng(0).normal(size=(n, p))]
    vector = {"xty": X.T @ np.ones((n, 1)), "xw": X @ np.ones((X.shape[1], 1))}[exercise.steps[2].id]
    shapes = (" × ".join(map(str, matrix.shape)) for matrix in (X, X.T @ X, vector))
    return [*shapes, next(count for count in range(1, n) if np.linalg.matrix_rank(X[:count]) == X.shape[1])]


def solve_normal_equations(exercise):
    x, y = get_table_body(exercise)
    X = np.vander(x, 2, increasing=True)
    return [(X.T @ X)[1, 1], (X.T @ y)[1], *np.polyfit(x, y, 1)]


def solve_collinearity(exercise):
    x1, *others = map(np.array, get_table_body(exercise))
    columns = dict(zip(exercise.steps[0].options, others, strict=True))
    copy = get_single_item(
        name for name, column in columns.items() if np.linalg.matrix_rank(np.c_[x1**0, x1, column]) < 3
    )
    _, weight_step, remedy_step, case_step = exercise.steps
    predictions = weight_step.values["w"] * x1 + weight_step.values["v"] * columns[copy]
    conditioning = {"singular": "temperatures total one_hot", "unstable": "feet rounded_inches volume"}
    return [
        copy,
        get_single_item(set(predictions / x1)),
        get_single_item(set(remedy_step.options) - {"collect_rows", "standardize", "shuffle_rows"}),
        next((key for key, cases in conditioning.items() if case_step.values["case"] in cases), "stable"),
    ]


def solve_features(exercise, intercept):
    x1, x2, y = get_table_body(exercise)
    new_row = exercise.steps[2].values
    x1, x2 = np.r_[x1, new_row["x1"]], np.r_[x2, new_row["x2"]]
    columns = {"square": x1**2, "product": x1 * x2, "ratio": x1 / x2, "logarithm": np.log2(x1)}
    name = get_single_item(
        name for name, u in columns.items() if np.ptp((np.array(y) - intercept) / u[:3]) == 0
    )
    slope, fitted_intercept = np.polyfit(columns[name][:3], y, 1)
    return [
        name,
        slope,
        fitted_intercept + slope * columns[name][3],
        PolynomialFeatures(2).fit(np.ones((1, exercise.steps[3].values["p"]))).n_output_features_,
        get_single_item(set(exercise.steps[4].options) - {"frequency", "reciprocal", "growth_rate"}),
    ]


def solve_sigmoid(exercise, b, w1, w2, x1, x2, threshold):
    z = b + w1 * x1 + w2 * x2
    return [z, expit(z), find_min_key({"passes": threshold, "fails": expit(z)}), logit(threshold)]


def solve_backpropagation(exercise, x1, x2, y, rate):
    first, second, output = (np.array(row[1:]) for row in exercise.table[1:])
    h1, h2 = (max(0, weights @ [x1, x2, 1]) for weights in (first, second))

    def compute_loss(shift):
        z = output @ [max(0, (first + np.array([shift, 0, 0])) @ [x1, x2, 1]), h2, 1]
        return np.logaddexp(0, -z if y else z)

    z, gradient = output @ [h1, h2, 1], (compute_loss(1e-5) - compute_loss(-1e-5)) / 2e-5
    return [h1, z, expit(z), gradient, first[0] - rate * gradient]


def solve_threshold(exercise, threshold):
    spam = {score for score, actual in exercise.table[1:] if actual == "yes"}
    new_threshold = exercise.steps[-1].values["other"]
    assert not {threshold, new_threshold} & {score for score, _ in exercise.table[1:]}
    predicted_spam, new_predicted_spam = (
        {score for score, _ in exercise.table[1:] if score > cutoff} for cutoff in (threshold, new_threshold)
    )
    return [
        len(predicted_spam - spam),
        len(predicted_spam & spam) / len(predicted_spam),
        len(predicted_spam & spam) / len(spam),
        len(new_predicted_spam & spam) / len(spam),
    ]


def solve_descent(exercise, w, b, rate):
    def compute_loss(w, b):
        return sum(Fraction(w * x + b - y) ** 2 for x, y in zip(*get_table_body(exercise), strict=True)) / 3

    # For a parabola, the central difference is the derivative.
    dw, db = (
        (compute_loss(w + 1, b) - compute_loss(w - 1, b)) / 2,
        (compute_loss(w, b + 1) - compute_loss(w, b - 1)) / 2,
    )
    return [dw, db, w - rate * dw, b - rate * db]


def solve_diagnosis(exercise, person):
    [training], [validation], [test] = get_table_body(exercise)
    conditions = {"overfits": validation - training > 10, "underfits": training - person > 10}
    diagnosis = get_single_item(
        [name for name, is_met in (conditions | {"fits": validation - person <= 2}).items() if is_met]
    )
    _, remedy_step, effect_step, count_step = exercise.steps
    diagnosis_by_remedy = {
        option: "fits" if option == "keep" else "underfits" if option in UNDERFITTING_REMEDIES else "overfits"
        for option in remedy_step.options
    }
    is_error_lower = {
        ("training_error", "weaker"): True,
        ("training_error", "stronger"): False,
        ("validation_error", "weaker"): conditions["underfits"],
        ("validation_error", "stronger"): conditions["overfits"],
    }[effect_step.id, effect_step.values["change"]]
    assert diagnosis != "fits" or effect_step.id == "training_error"
    return [
        diagnosis,
        get_single_item(option for option in diagnosis_by_remedy if diagnosis_by_remedy[option] == diagnosis),
        "falls" if is_error_lower else "rises",
        count_step.values["photos"] * test / 100,
    ]


def solve_bias_variance(exercise, true, noise):
    [predictions] = get_table_body(exercise)
    error = np.mean(
        [(prediction - true - epsilon) ** 2 for prediction in predictions for epsilon in (-noise, noise)]
    )
    return [
        statistics.mean(predictions),
        statistics.mean(predictions) - true,
        statistics.pvariance(predictions),
        error,
    ]


def solve_penalty(exercise, weights, residuals, alpha):
    l1, l2 = alpha * np.linalg.norm(weights, 1), alpha * np.linalg.norm(weights) ** 2
    return [
        l1,
        l2,
        np.linalg.norm(residuals) ** 2 + l2,
        exercise.steps[-1].values["reason"].removeprefix("because_"),
    ]


def solve_descent_steps(exercise, scale, slope, minimum, start, rate):
    loss = scale * np.polynomial.Polynomial([-minimum, 1]) ** 2
    derivative, weights = loss.deriv(), [start]
    assert list(derivative.coef) == [-slope * minimum, slope]
    for _ in range(8):
        weights.append(weights[-1] - rate * derivative(weights[-1]))
    has_crossed = min(weights) < minimum < max(weights)
    behavior = (
        "diverges" if loss(weights[-1]) > loss(start) else "oscillates" if has_crossed else "approaches"
    )
    letters = {part: letter.upper() for letter, part in exercise.steps[0].values.items()}
    order = " → ".join(letters[part] for part in ("initialize", "differentiate", "update", "repeat"))
    return [order, *weights[1:3], behavior]


def solve_convexity(exercise, start, a, b):
    curves = {"A": a, "B": b}
    for name, losses in curves.items():
        assert list(losses) == list(np.interp(range(11), exercise.plot.x, exercise.plot.curves[name]))

    def find_minimum(losses, w):
        neighbor = min((w - 1, w + 1), key=losses.__getitem__)
        return find_minimum(losses, neighbor) if losses[neighbor] < losses[w] else w

    nonconvex, convex = sorted(curves, key=lambda name: np.diff(curves[name], 2).min())
    assert np.diff(curves[nonconvex], 2).min() < 0 < np.diff(curves[convex], 2).min()
    chord, model = exercise.steps[3].values, exercise.steps[4].values["model"]
    return [
        convex,
        find_minimum(curves[nonconvex], start),
        find_minimum(curves[convex], start),
        np.interp(chord["middle"], [chord["low"], chord["high"]], [chord["low_loss"], chord["high_loss"]]),
        "nonconvex" if model in ("network_model", "frequency_model") else "convex",
    ]


def solve_penalty_choice(exercise):
    alphas, training, validation = np.transpose(get_table_body(exercise))
    assert (np.diff(alphas) > 0).all() and (np.diff(training) > 0).all()
    assert (training > 0).all() and (training < validation).all()
    _, verdict_step, weights_step, method_step = exercise.steps
    index, best_index = "ABCDE".index(verdict_step.values["model"]), validation.argmin()
    assert validation[index] > 1.2 * validation[best_index]
    weights = {name: weights_step.values[name.lower()] for name in weights_step.options}
    lasso = get_single_item(name for name in weights if 0 in weights[name])
    unpenalized = max(weights, key=lambda name: np.linalg.norm(weights[name]))
    ridge = get_single_item(set(weights) - {lasso, unpenalized})
    methods = {"lasso": "blood_values machine_sensors", "elastic": "genes wavelengths"}
    return [
        "ABCDE"[best_index],
        "overfits" if training[index] < training[best_index] else "underfits",
        {"ridge": ridge, "lasso": lasso}[weights_step.values["method"]],
        next((key for key, cases in methods.items() if method_step.values["case"] in cases), "ridge"),
    ]


def solve_matrix(exercise, story, n):
    cells = np.ravel(get_table_body(exercise))
    assert cells.sum() == n
    actual, predicted = np.repeat([0, 0, 1, 1], cells), np.repeat([0, 1, 0, 1], cells)
    scores = metrics.precision_recall_fscore_support(actual, predicted, average="binary")
    return [np.mean(actual == predicted), *scores[:3]]


def solve_harm(exercise, story, n, positives):
    unit_costs = exercise.steps[2].values
    costs = {name: fp * unit_costs["fp"] + fn * unit_costs["fn"] for name, fp, fn in exercise.table[1:]}
    is_fp_costlier = story in ("applications", "cheats", "weeds")
    assert is_fp_costlier == (unit_costs["fp"] > unit_costs["fn"])
    return ["precision" if is_fp_costlier else "recall", 1 - positives / n, costs["A"], find_min_key(costs)]


def solve_folds(exercise, k, n):
    scores = np.array(get_table_body(exercise)) / 100
    training, validation = get_single_item({(len(a), len(b)) for a, b in KFold(k).split(np.empty(n))})
    return [scores.mean(), scores.std(), validation, training]


def solve_learning_curve(exercise, goal, **endpoints):
    lower, upper = sorted(exercise.plot.curves, key=exercise.plot.curves.get)
    training, validation = np.array(exercise.plot.curves[upper]), np.array(exercise.plot.curves[lower])
    assert validation.min() >= 50 and (validation < training).all() and training.max() <= 100
    is_rising = validation[-1] - validation[-3] > 3
    conditions = {
        ("overfits", "more_rows"): training[-1] - validation[-1] > 10 and is_rising,
        ("underfits", "flexible"): training[-1] < goal - 10 and not is_rising,
        ("fits", "test"): validation[-1] > goal,
    }
    return [upper, *get_single_item(answers for answers, is_met in conditions.items() if is_met)]


def solve_kernel(exercise, gamma):
    x1, x2, labels = map(np.array, get_table_body(exercise))
    features = {"x₁ + x₂": x1 + x2, "x₁ · x₂": x1 * x2, "x₁² + x₂²": x1**2 + x2**2}
    separating_maps = (
        name for name, z in features.items() for cutoff in z if len(set((z > cutoff) == (labels == "A"))) == 1
    )
    a, b = np.transpose([x1, x2])[:2, None]
    return [
        get_single_item(set(separating_maps)),
        polynomial_kernel(a, b, 2, 1, 0).item(),
        rbf_kernel(a, b, gamma).item(),
    ]


def solve_pixels(exercise, width, height):
    a, b, query = get_table_body(exercise)
    to_a, to_b = distance.sqeuclidean(query, a), distance.sqeuclidean(query, b)
    return [np.zeros((height, width, 3)).size, to_a, to_b, "A" if to_a < to_b else "B"]


def solve_boosting(exercise):
    # After a round, the misclassified rows have half of the total weight.
    assert sum(weight for weight, _ in get_table_body(exercise)) == pytest.approx(1)
    error = sum(weight for weight, stump in get_table_body(exercise) if stump == "wrong")
    weight, stump = get_table_body(exercise)[exercise.steps[-1].values["row"] - 1]
    assert stump == "wrong"
    return [error, -logit(error), weight / error / 2]


def solve_probabilities(exercise, n):
    (both, rain), (slow, neither) = get_table_body(exercise)
    assert both + rain + slow + neither == n
    return [(both + rain) / n, both / (both + rain), (both + 1) / (both + rain + 2), both / (both + slow)]


def solve_spam_filter(exercise, vocabulary, count):
    (spam, ham), totals, occurrences = get_table_body(exercise)
    # The other words share the remaining occurrences. Their counts do not affect this word's likelihood.
    rows = [[n, total - n, *[0] * (vocabulary - 2)] for n, total in zip(occurrences, totals, strict=True)]
    model = MultinomialNB(class_prior=[ham / (ham + spam), spam / (ham + spam)]).fit(rows, [1, 0])
    in_ham, in_spam = np.exp(model.feature_log_prob_[:, 0])
    probability = model.predict_proba([[count, *[0] * (vocabulary - 1)]])[0, 1]
    contribution = count * np.log(in_spam / in_ham)
    return [in_spam, in_ham, contribution, np.log(probability / (1 - probability)), probability]


ORACLES = {
    "spam_filter": solve_spam_filter,
    "learning": solve_learning,
    "split": solve_split,
    "scaling": solve_scaling,
    "encoding": solve_encoding,
    "vote": solve_vote,
    "distance": solve_distance,
    "pixels": solve_pixels,
    "gini": solve_gini,
    "entropy": solve_entropy,
    "better_split": solve_better_split,
    "prediction": solve_prediction,
    "errors": solve_errors,
    "shapes": solve_shapes,
    "normal_equations": solve_normal_equations,
    "collinearity": solve_collinearity,
    "features": solve_features,
    "sigmoid": solve_sigmoid,
    "threshold": solve_threshold,
    "descent": solve_descent,
    "diagnosis": solve_diagnosis,
    "bias_variance": solve_bias_variance,
    "penalty": solve_penalty,
    "descent_steps": solve_descent_steps,
    "convexity": solve_convexity,
    "penalty_choice": solve_penalty_choice,
    "matrix": solve_matrix,
    "harm": solve_harm,
    "folds": solve_folds,
    "learning_curve": solve_learning_curve,
    "kernel": solve_kernel,
    "boosting": solve_boosting,
    "probabilities": solve_probabilities,
    "backpropagation": solve_backpropagation,
}
