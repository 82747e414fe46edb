"""The cells of the Code tab."""

from core.neural_network.gates import ROWS, TARGETS, THRESHOLD, Neuron, Weights
from core.neural_network.training import SHUFFLE_SEED, TrainingRun
from pages.export import cells, plot_cells
from pages.export.script import Cell, format_literal, wrap_items
from pages.i18n.translator import Translator

GATE_PLOT_CODE = """x1, x2 = np.meshgrid(*[np.linspace(-0.5, 1.5, 100)] * 2)
plt.colorbar(plt.contourf(x1, x2, predict_probability(x1, x2), cmap="coolwarm"))
for label, marker in enumerate("o^"):
    plt.scatter(*X[y == label].T, s=150, marker=marker, label=f"y = {label}")"""


def build_gate_cells(t: Translator, neurons: tuple[Neuron, ...], weights: Weights, gate: str) -> list[Cell]:
    """Return the cells that score `neurons` with `weights` on `gate`."""
    data = f"X = np.array({format_literal(list(map(list, ROWS)))})\ny = np.array({list(TARGETS[gate])})"
    lines = ["def neuron(a1, a2, w1, w2, b):", "    return 1 / (1 + np.exp(-(b + w1 * a1 + w2 * a2)))", "\n"]
    lines.append("def predict_probability(x1, x2):")
    for neuron in neurons:
        w1, w2, b = (weights[parameter.name] for parameter in neuron.parameters)
        lines.append(f"    {neuron.name} = neuron({', '.join(neuron.input_names)}, {w1=}, {w2=}, {b=})")
    scores = [
        "p = predict_probability(X[:, 0], X[:, 1])",
        'print("p:", p.round(4))',
        cells.format_print(t.format_plain("legend.accuracy"), f"accuracy_score(y, p > {THRESHOLD})", ".1%"),
        cells.format_print(t.format_plain("metrics.loss"), "log_loss(y, p)", ".3f"),
        cells.format_print(t.format_plain("scores.baseline"), "max(y.mean(), 1 - y.mean())", ".1%"),
    ]
    return [
        Cell(t.format_plain("script.gate"), data),
        Cell(t.format_plain("script.neurons"), "\n".join([*lines, "    return p"])),
        Cell(t.format_plain("script.gate_scores"), "\n".join(scores)),
        plot_cells.build_plot_cell(
            t, "script.gate_plot", GATE_PLOT_CODE, axis_labels=("x1", "x2"), has_legend=True
        ),
    ]


def build_training_cells(t: Translator, run: TrainingRun, epoch_count: int) -> list[Cell]:
    """Return the cells that repeat `run` with scikit-learn for `epoch_count` epochs, and score it."""
    [step] = run.config.steps_after_scaling
    arguments = (f"{name}={format_literal(value)}" for name, value in step.keywords.items())
    model = f"""scaler = StandardScaler().fit(X_train)
{wrap_items(f"network = {step.func.__name__}(", arguments, ")")}
model = make_pipeline(scaler, network)"""
    training = f"""order = np.random.RandomState({SHUFFLE_SEED}).permutation(len(y_train))
X_shuffled, y_shuffled = scaler.transform(X_train)[order], y_train.iloc[order]
classes, losses = np.unique(y), []
for epoch in range({epoch_count}):
    network.partial_fit(X_shuffled, y_shuffled, classes=classes)
    losses.append([
        log_loss(y_train, model.predict_proba(X_train), labels=classes),
        log_loss(y_valid, model.predict_proba(X_valid), labels=classes),
    ])
{cells.format_print(t.format_plain("script.training_loss"), "losses[-1][0]", ".3f")}
{cells.format_print(t.format_plain("script.validation_loss"), "losses[-1][1]", ".3f")}"""
    labels = ", ".join(plot_cells.format_label(t, f"scores.{name}") for name in ("training", "validation"))
    axis_labels = t.format_plain("parameters.epochs.label"), t.format_plain("metrics.loss")
    loss_plot = f"plt.plot(range(1, len(losses) + 1), losses, label=[{labels}])"
    return [
        *cells.build_split_cells(t, run.split),
        Cell(t.format_plain("script.network"), model),
        Cell(t.format_plain("script.epochs"), training),
        cells.build_accuracy_cell(t),
        plot_cells.build_plot_cell(
            t, "script.loss_plot", loss_plot, axis_labels=axis_labels, has_legend=True
        ),
        plot_cells.build_decision_regions_cell(t),
    ]
