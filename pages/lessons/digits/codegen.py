"""The exported scripts of the lesson on handwritten digits."""

from collections.abc import Sequence
from itertools import batched

from core.digits import classifiers, pictures
from core.digits.pictures import SPLIT_SEED, VALIDATION_SHARE, PictureSet
from core.digits.raster import SIDE, Pixels
from core.knn.models import KNN
from pages.export import plot_cells
from pages.export.cells import format_print
from pages.export.script import Cell, format_literal
from pages.i18n.translator import Translator

SIMULATED_FILE_NAME, DRAWINGS_FILE_NAME = "simulated_digits.csv", "drawings.csv"
PICTURE_PLOT = 'plt.imshow(picture, cmap="gray_r", vmin=0, vmax=16)'
MISREAD_PLOT = """for position, index in enumerate(np.flatnonzero(predicted != y_valid)[:16]):
    plt.subplot(4, 4, position + 1)
    plt.imshow(X_valid[index].reshape(8, 8), cmap="gray_r")
    plt.title(f"{y_valid[index]} → {predicted[index]}")
    plt.axis("off")
plt.tight_layout()"""


def _build_fit_cell(t: Translator, model_id: str, k: int) -> Cell:
    code = f"model = {format_literal(classifiers.get_step(model_id, k))}\nmodel.fit(X_train, y_train)"
    return Cell(t.format_plain("script.fit"), code)


def _build_digit_model_cells(t: Translator, model_id: str, has_simulated: bool, k: int) -> list[Cell]:
    split_code = f"""X_train, X_valid, y_train, y_valid = train_test_split(
    X, y, test_size={VALIDATION_SHARE}, stratify=y, random_state={SPLIT_SEED}
)"""
    cells = [
        Cell(t.format_plain("script.load"), "X, y = load_digits(return_X_y=True)"),
        Cell(t.format_plain("script.split"), split_code),
    ]
    if has_simulated:
        code = f"""simulated = pd.read_csv("{SIMULATED_FILE_NAME}")
X_train = np.concatenate([X_train, simulated.drop(columns="label")])
y_train = np.concatenate([y_train, simulated["label"]])"""
        file = pictures.simulate_digits().to_csv_file(SIMULATED_FILE_NAME)
        cells.append(Cell(t.format_plain("script.simulated"), code, (file,)))
    return [*cells, _build_fit_cell(t, model_id, k)]


def _build_score_cell(t: Translator) -> Cell:
    lines = [
        'baseline = DummyClassifier(strategy="most_frequent").fit(X_train, y_train)',
        format_print(t.format_plain("scores.validation"), "model.score(X_valid, y_valid)", ".1%"),
        format_print(t.format_plain("scores.baseline"), "baseline.score(X_valid, y_valid)", ".1%"),
    ]
    return Cell(t.format_plain("script.accuracy"), "\n".join(lines))


def _build_prediction_cells(t: Translator, pixels: Pixels, prediction: str) -> list[Cell]:
    rows = (", ".join(f"{ink:2}" for ink in row) for row in batched(pixels, SIDE, strict=True))
    lines = [
        "picture = np.array([",
        *(f"    [{row}]," for row in rows),
        "])",
        "row = picture.reshape(1, 64).astype(float)",
        format_print(t.format_plain("metrics.prediction"), prediction),
        format_print(t.format_plain("metrics.probability"), "model.predict_proba(row).max()", ".1%"),
    ]
    return [
        Cell(t.format_plain("script.picture"), "\n".join(lines)),
        plot_cells.build_plot_cell(t, "script.plot_picture", PICTURE_PLOT),
    ]


def build_drawing_cells(
    t: Translator, model_id: str, has_simulated: bool, k: int, pixels: Pixels
) -> list[Cell]:
    """Return a script that scores the model of `model_id`, `has_simulated` and `k`, and reads `pixels`."""
    return [
        *_build_digit_model_cells(t, model_id, has_simulated, k),
        _build_score_cell(t),
        *_build_prediction_cells(t, pixels, "model.predict(row)[0]"),
    ]


def build_error_cells(t: Translator, model_id: str, has_simulated: bool, k: int, shift: int) -> list[Cell]:
    """Return a script that scores the classifier of `model_id`, `has_simulated` and `k` after `shift`."""
    shift_code = f"""shift = {shift}
padded = np.pad(X_valid.reshape(-1, 8, 8), ((0, 0), (0, 0), (shift, 0)))
X_valid = padded[:, :, :8].reshape(-1, 64)"""
    matrix_lines = [
        "predicted = model.predict(X_valid)",
        format_print(t.format_plain("metrics.misread"), "(predicted != y_valid).sum()"),
        "print(confusion_matrix(y_valid, predicted))",
    ]
    return [
        *_build_digit_model_cells(t, model_id, has_simulated, k),
        Cell(t.format_plain("script.shift"), shift_code),
        _build_score_cell(t),
        Cell(t.format_plain("script.matrix"), "\n".join(matrix_lines)),
        plot_cells.build_plot_cell(t, "script.plot_misread", MISREAD_PLOT),
    ]


def build_own_class_cells(
    t: Translator, training_set: PictureSet, class_names: Sequence[str], k: int, pixels: Pixels
) -> list[Cell]:
    """Return a script that fits kNN with `k` on `training_set`, and names `pixels` from `class_names`."""
    read_code = f"""drawings = pd.read_csv("{DRAWINGS_FILE_NAME}")
X_train = drawings.drop(columns="label").to_numpy(dtype=float)
y_train = drawings["label"]
class_names = {format_literal(list(class_names))}"""
    score_lines = [
        format_print(t.format_plain("metrics.leave_one_out"), "model.score(None, y_train)", ".1%"),
        format_print(t.format_plain("scores.baseline"), "y_train.value_counts(normalize=True).max()", ".1%"),
    ]
    return [
        Cell(t.format_plain("script.drawings"), read_code, (training_set.to_csv_file(DRAWINGS_FILE_NAME),)),
        _build_fit_cell(t, KNN.id, k),
        Cell(t.format_plain("script.leave_one_out"), "\n".join(score_lines)),
        *_build_prediction_cells(t, pixels, "class_names[model.predict(row)[0]]"),
    ]
