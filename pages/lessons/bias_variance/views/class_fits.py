"""The view `sample` in a live room: each member fits their own sample, and the fits are overlaid."""

from functools import partial

from core.bias_variance.class_fits import gather_fits
from core.bias_variance.decomposition import decompose_over_grid
from core.bias_variance.simulation import Simulation
from core.bias_variance.single_sample import SAMPLE_NUMBER, create_sample
from core.room.records import Submission
from pages.i18n.translator import Translator
from pages.lessons.bias_variance.charts.fits import BIAS_COLOR, VARIANCE_COLOR, build_class_fits_chart
from pages.lessons.bias_variance.views import summary
from pages.ui import figure
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.room import collection
from pages.ui.room.collection import ClassWork
from pages.ui.view_runner import Fragment


def _get_fit(simulation: Simulation, submission: Submission) -> tuple[int, int]:
    return submission.get_value(SAMPLE_NUMBER), submission.get_value(simulation.parameter)


def _score_submission(simulation: Simulation, submission: Submission) -> dict[str, float]:
    number, value = _get_fit(simulation, submission)
    errors = create_sample(simulation, number).compute_errors(simulation.predictions[value])
    return {"training_mse": float(errors.training), "validation_mse": float(errors.validation)}


def connect_room(t: Translator, simulation: Simulation) -> Fragment | None:
    """Score a member's fit in `simulation`. Return the host's figure while she is collecting."""
    collection.offer_work(partial(_score_submission, simulation))
    work = collection.find_class_work(t)
    return partial(_render_class_work, t, simulation, work) if work else None


def _render_class_work(t: Translator, simulation: Simulation, work: ClassWork) -> None:
    fits = [_get_fit(simulation, submission) for submission in work.submissions]
    predictions = gather_fits(simulation, fits)
    metrics, sentences = (
        [Metric(t("class_work.count"), t.format_number(len(fits)))],
        [t("class_work.waiting")],
    )
    if len(fits) > 1:
        decomposition = decompose_over_grid(simulation.training_sets, predictions)
        metrics.append(Metric(t("scores.variance"), decomposition.variance, color=VARIANCE_COLOR))
        values = {value for _, value in fits}
        model = summary.format_complexity(t, simulation, min(values))
        key = "same_model" if len(values) == 1 else "mixed_models"
        sentences = [t(f"class_work.{key}", model=model, variance=decomposition.variance)]
        if work.is_revealed:
            metrics.append(Metric(t("scores.squared_bias"), decomposition.squared_bias, color=BIAS_COLOR))
            sentences.append(t("class_work.bias", bias=decomposition.squared_bias, n=len(fits)))
    with figure.create_frame():
        with figure.create_columns(1)[0]:
            figure.render_chart(build_class_fits_chart(t, simulation, predictions, work.is_revealed))
        figure.render_footer(t, LiveControls(), metrics)
    figure.render_sentence(*sentences)
