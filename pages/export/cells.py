"""The cells that most scripts share: read the rows, split them, fit a model, score it."""

import inspect
from pathlib import Path

from core.datasets.catalog import Dataset, load_catalog
from core.estimators import ModelConfig
from core.model_selection.splits import Split
from core.tables.writer import FORMULA_PATTERN, CsvFile
from pages.export.script import Cell, format_literal, wrap_items
from pages.i18n.translator import Translator


def build_read_cell(t: Translator, dataset: Dataset) -> Cell:
    """Return the cell that loads or generates `dataset` as `data`."""
    if isinstance(dataset.source, Path):
        entry = load_catalog()[dataset.id]
        comment = "\n".join(filter(None, [t.format_plain("script.read"), entry.credit, entry.license]))
        return Cell(comment, f"data = pd.read_csv({format_literal(dataset.source.name)})", (dataset.source,))
    if isinstance(dataset.source, CsvFile) and dataset.validation_mask is not None:
        code = f"data = pd.read_csv({format_literal(dataset.source.name)})"
        return Cell(t.format_plain("script.read_drawn"), code, (dataset.source,))
    if isinstance(dataset.source, CsvFile):
        return _build_upload_cell(t, dataset.source)
    definition = inspect.getsource(dataset.source.func)
    return Cell(t.format_plain("script.generate"), f"{definition}\n\ndata = {format_literal(dataset.source)}")


def _build_upload_cell(t: Translator, file: CsvFile) -> Cell:
    """Return the cell that reads `file` with explicit types, because a class may be called None or 1."""
    options = [format_literal(file.name), "keep_default_na=False", 'na_values=[""]']
    if file.has_escaped_names:
        options += ["header=0", f"names={format_literal(list(file.frame))}"]
    if file.text_columns:
        options.append(f"dtype={format_literal(dict.fromkeys(file.text_columns, 'str'))}")
    lines = [wrap_items("data = pd.read_csv(", options, ")")]
    if file.has_escaped_cells:
        unescape = f"""data = data.replace(r"^'(?={FORMULA_PATTERN})", "", regex=True)"""
        lines += [f"# {t.format_plain('script.guarded')}", unescape]
    return Cell(t.format_plain("script.read_upload"), "\n".join(lines), (file,))


def build_split_cells(
    t: Translator, split: Split, *, one_hot: bool = True, suffixes: tuple[str, str] = ("_train", "_valid")
) -> list[Cell]:
    """Return the cells that reproduce `split`. They define an X and a y for each of `suffixes` that has rows.

    Without `one_hot`, categorical features stay as they are.
    """
    options, target = split.options, format_literal(split.dataset.target)
    lines = [wrap_items("features = [", map(format_literal, split.features), "]")]
    if split.incomplete_row_count:
        lines.append(f"data = data.dropna(subset=[*features, {target}])")
    if split.is_sampled:
        lines.append(f"data = data.sample({options.max_rows}, random_state={options.seed})")
    time_order = split.dataset.time_order if options.by_time else None
    if time_order:
        lines.append(f"data = data.sort_index(ascending={time_order.is_ascending})")
    X = "data[features]"
    if one_hot and set(split.features) & set(split.dataset.categorical_features):
        X = f'pd.get_dummies({X}, prefix_sep="=", drop_first=True)'
    if one_hot and any(split.dataset.frame[name].dtype != float for name in split.features):
        X += ".astype(float)"
    train, holdout = suffixes
    suffix = "" if options.holdout_percent else train
    lines += [f"X{suffix} = {X}", f"y{suffix} = data[{target}]"]
    cells = [build_read_cell(t, split.dataset), Cell(t.format_plain("script.choose"), "\n".join(lines))]
    if not options.holdout_percent:
        return cells
    if split.dataset.validation_mask is not None:
        code = 'is_validation = data["role"] == "validation"\n'
        code += f"X{train}, y{train} = X[~is_validation], y[~is_validation]\n"
        code += f"X{holdout}, y{holdout} = X[is_validation], y[is_validation]"
        return [*cells, Cell(t.format_plain("script.split_drawn"), code)]
    stratify = "stratify=y, " if split.is_stratified else ""
    order = "shuffle=False" if time_order else f"{stratify}random_state={options.seed}"
    arguments = f"test_size={options.holdout_percent / 100}, {order}"
    code = f"X{train}, X{holdout}, y{train}, y{holdout} = train_test_split(\n    X, y, {arguments}\n)"
    return [*cells, Cell(t.format_plain("script.split_by_time" if time_order else "script.split"), code)]


def format_model(config: ModelConfig, name: str = "model") -> str:
    """Return the statement that assigns the estimator of `config` to the variable `name`."""
    steps = [format_literal(step) for step in config.steps]
    return wrap_items(f"{name} = make_pipeline(", steps, ")") if len(steps) > 1 else f"{name} = {steps[0]}"


def build_fit_cell(t: Translator, config: ModelConfig) -> Cell:
    """Return the cell that fits `config` as `model`."""
    return Cell(t.format_plain("script.fit"), f"{format_model(config)}\nmodel.fit(X_train, y_train)")


def format_print(label: str, expression: str, spec: str = "") -> str:
    """Return a statement that prints `label` and `expression`. With `spec`, it may hold no double quote."""
    value = f'f"{{{expression}:{spec}}}"' if spec else expression
    return f"print({format_literal(f'{label}:')}, {value})"


def build_accuracy_cell(t: Translator) -> Cell:
    """Return the cell that prints the training, validation and baseline accuracy of `model`."""
    lines = [
        'baseline = DummyClassifier(strategy="most_frequent").fit(X_train, y_train)',
        format_print(t.format_plain("scores.training"), "model.score(X_train, y_train)", ".1%"),
        format_print(t.format_plain("scores.validation"), "model.score(X_valid, y_valid)", ".1%"),
        format_print(t.format_plain("scores.baseline"), "baseline.score(X_valid, y_valid)", ".1%"),
    ]
    return Cell(t.format_plain("script.accuracy"), "\n".join(lines))
