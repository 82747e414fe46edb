"""Rasterization, the URL formats and the classifiers' explanations, against independent implementations."""

import math

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from core.digits import calculations, classifiers, errors, own_classes, pictures
from core.digits.parameters import (
    DIGIT_STROKES,
    EXAMPLES,
    MAX_EXAMPLE_COUNT,
    MAX_POINT_COUNT,
    PIXELS,
    Example,
)
from core.digits.raster import (
    DIGIT_NORMALIZATION,
    PEN_RADIUS,
    SHAPE_NORMALIZATION,
    rasterize_strokes,
    shift_pictures,
)
from core.digits.simulation import SHAPE_TEMPLATES, simulate_pictures
from core.exceptions import DataError
from core.parameters import RepairableValueError

# Model-written polylines that are not among the simulation's templates.
GERMAN_ONE = [[(18, 30), (38, 8), (38, 56)]]
CROSSED_SEVEN = [[(16, 10), (46, 10), (26, 56)], [(22, 34), (48, 34)]]
NETWORK = pytest.param("network", marks=pytest.mark.thorough)


def test_rasterization_matches_pillow():
    strokes, scale = [[(8, 10), (50, 14), (22, 55)], [(40, 40)]], 32
    draw = ImageDraw.Draw(image := Image.new("L", (32 * scale, 32 * scale)))
    for stroke in strokes:
        points = [((x + 0.5) * scale / 2, (y + 0.5) * scale / 2) for x, y in stroke]
        draw.line(points, fill=1, width=round(2 * PEN_RADIUS * scale))
        for point in points:
            draw.circle(point, PEN_RADIUS * scale, fill=1)
    bitmap = np.asarray(image, dtype=int)[scale // 2 :: scale, scale // 2 :: scale]
    expected = bitmap.reshape(8, 4, 8, 4).sum(axis=(1, 3)).ravel()
    assert np.abs(expected - rasterize_strokes(strokes, None)).max() <= 1


def test_normalization_removes_size_and_position():
    small = [np.array(stroke) / 4 + 40 for stroke in CROSSED_SEVEN]
    pixels = rasterize_strokes(small, DIGIT_NORMALIZATION)
    assert pixels == rasterize_strokes(CROSSED_SEVEN, DIGIT_NORMALIZATION)
    assert np.reshape(pixels, (8, 8)).any(axis=1).all()
    assert not np.reshape(rasterize_strokes(small, None), (8, 8))[:4].any()


@pytest.mark.parametrize("stroke", [[(5, 5)], [(5, 5), (5, 5)], [(0, 9), (63, 9)], [(9, 0), (9, 63)]])
def test_degenerate_stroke_is_centered(stroke):
    picture = np.reshape(rasterize_strokes([stroke], DIGIT_NORMALIZATION), (8, 8))
    assert picture.any()
    assert np.array_equal(picture, picture[::-1, ::-1])


@pytest.mark.parametrize("model_id", ["knn", "logistic", NETWORK])
@pytest.mark.parametrize(("strokes", "expected"), [(GERMAN_ONE, 1), (CROSSED_SEVEN, 7)])
def test_german_forms_are_read(model_id, strokes, expected):
    pixels = rasterize_strokes(strokes, DIGIT_NORMALIZATION)
    assert classifiers.predict_digit(model_id, True, 5, pixels).label == expected


def test_url_formats_are_frozen():
    assert DIGIT_STROKES.parse("AB_a.9-") == (((0, 1), (63, 26)), ((61, 62),))
    assert DIGIT_STROKES.serialize(DIGIT_STROKES.parse("AB_a.9-")) == "AB_a.9-"
    text, pixels = "09ag" * 16, (0, 9, 10, 16) * 16
    assert (PIXELS.parse(text), PIXELS.serialize(pixels)) == (pixels, text)
    assert EXAMPLES.parse(f"0{text}.3{text}.0{text}") == (Example(0, pixels), Example(3, pixels))


@pytest.mark.parametrize(
    ("parameter", "text"),
    [
        (DIGIT_STROKES, "ABC"),
        (DIGIT_STROKES, "AB..AB"),
        (DIGIT_STROKES, "Aä"),
        pytest.param(DIGIT_STROKES, "AB" * (MAX_POINT_COUNT + 1), id="too_long"),
        (PIXELS, "0" * 63),
        (PIXELS, "h" * 64),
        (EXAMPLES, "4" + "0" * 64),
    ],
)
def test_invalid_text_is_rejected(parameter, text):
    with pytest.raises(ValueError, match=parameter.name):
        parameter.parse(text)


def test_damaged_example_keeps_others():
    with pytest.raises(RepairableValueError) as raised:
        EXAMPLES.parse(f"1{'2' * 64}.1{'2' * 30}")
    assert raised.value.replacement == (Example(1, (2,) * 64),)


def test_votes_match_estimator_including_distance_ties():
    rng = np.random.RandomState(0)
    training_set = pictures.PictureSet(rng.randint(0, 2, (40, 64)).astype(float), rng.randint(0, 3, 40))
    classifier, queries = (
        classifiers.fit_classifier("knn", training_set),
        rng.randint(0, 2, (8, 64)).astype(float),
    )
    all_votes = [classifiers.compute_votes(classifier, tuple(query), 9) for query in queries]
    assert any(vote.is_tied for votes in all_votes for vote in votes.values())
    for k in range(1, 10):
        estimator = KNeighborsClassifier(k).fit(training_set.X, training_set.y)
        for query, votes in zip(queries, all_votes, strict=True):
            [probabilities] = estimator.predict_proba([query])
            assert votes[k].label == probabilities.argmax()
            assert float(votes[k].probability) == pytest.approx(probabilities.max())


def test_explained_distance_is_euclidean():
    query, neighbor = (pictures.get_validation_set().get_pixels(index) for index in (0, 1))
    squared_distance, distance = calculations.explain_distance(query, neighbor)
    assert float(distance) == pytest.approx(math.dist(query, neighbor))
    row = slice(8 * squared_distance.row_number - 8, 8 * squared_distance.row_number)
    assert float(squared_distance.row_sum) == pytest.approx(math.dist(query[row], neighbor[row]) ** 2)


@pytest.mark.parametrize("model_id", ["logistic", NETWORK])
def test_forward_pass_matches_estimator(model_id):
    classifier = classifiers.fit_digit_classifier(model_id, True)
    for pixels in [(0,) * 64, (16,) * 64, *map(pictures.get_validation_set().get_pixels, range(5))]:
        forward_pass = classifiers.compute_forward_pass(classifier, pixels)
        [probabilities] = classifier.estimator.predict_proba([pixels])
        output, digit = forward_pass.output, forward_pass.label
        assert digit == probabilities.argmax()
        assert float(forward_pass.probability) == pytest.approx(probabilities.max())
        layer = forward_pass.hidden or output
        pixel_sum = calculations.explain_weighted_sum("z", layer.weights[digit], layer.biases[digit], pixels)
        assert float(pixel_sum.total) == pytest.approx(layer.sums[digit])
        output_sum = calculations.explain_output_sum(
            output.weights[digit], output.biases[digit], output.inputs
        )
        assert float(output_sum) == pytest.approx(output.sums.max())


def test_shift_moves_columns_and_pads_with_zeros():
    assert shift_pictures(np.arange(64.0)[None], 2)[0, 8:16].tolist() == [0, 0, 8, 9, 10, 11, 12, 13]


def test_cell_lists_its_pictures_before_other_mistakes():
    y, predicted = np.array([1, 8, 8, 8, 2]), np.array([7, 1, 8, 1, 2])
    evaluation = errors.Evaluation(pictures.PictureSet(np.zeros((5, 64)), y), predicted)
    assert evaluation.worst_cell == (8, 1)
    assert (evaluation.list_indices((8, 1)), evaluation.list_indices((2, 2))) == ([1, 3, 0], [4, 0, 1, 3])
    assert errors.convert_to_cell(*(p.default for p in errors.create_cell_parameters((8, 1)))) == (8, 1)


def test_own_classes_match_cross_validation():
    hearts, stars = (
        simulate_pictures(templates, 6, 1, SHAPE_NORMALIZATION, 5) for templates in SHAPE_TEMPLATES
    )
    examples = tuple(
        map(Example, [1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 1], hearts + stars, strict=True)
    )  # three are mislabeled
    authors = list("abc" * 4)
    evaluation = own_classes.evaluate_by_author(examples, authors, 3)
    arguments = KNeighborsClassifier(3), evaluation.pictures.X, evaluation.pictures.y
    expected = cross_val_score(*arguments, cv=LeaveOneOut()).mean()
    assert float(own_classes.fit_shapes(examples).accuracies[3]) == pytest.approx(expected)
    assert expected < 1
    by_author = cross_val_score(*arguments, groups=authors, cv=LeaveOneGroupOut()).mean()
    assert float(evaluation.accuracy) == pytest.approx(by_author)


def test_too_few_classes_or_authors_give_no_model():
    examples = pictures.simulate_shapes()
    assert own_classes.fit_shapes(()) is own_classes.fit_shapes(examples[:4]) is None
    assert own_classes.evaluate_by_author(examples, ["a"] * 8, 3) is None
    assert own_classes.evaluate_by_author(examples, ["a"] * 7 + ["b"], 3).k == 1


@pytest.mark.parametrize(
    ("ink", "count", "key"), [(0, 0, "empty"), (1, 1, "duplicate"), (2, MAX_EXAMPLE_COUNT, "too_many")]
)
def test_unusable_example_is_refused(ink, count, key):
    with pytest.raises(DataError, match=key):
        own_classes.add_example((Example(0, (1,) * 64),) * count, Example(0, (ink,) * 64))
