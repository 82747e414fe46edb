"""The sidebar controls that partition a dataset, for the `split` and `clean` views."""

from core.datasets.catalog import DatasetRequirements, load_catalog
from core.parameters import DATASET_PARAMS, ChoiceParameter, IntParameter
from core.preprocessing.partitioning import Partition, partition_dataset
from pages.i18n.translator import Translator
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector
from pages.ui.data_selector import DataSelection

REQUIREMENTS = DatasetRequirements(("classification", "regression"))


def select_partition(
    t: Translator, selection: DataSelection, ratio_parameter: ChoiceParameter, max_rows: int
) -> Partition:
    """Render `ratio_parameter` and the sampling controls, and return up to `max_rows` rows of `selection`.

    Unlike `data_selector.select_split`, this keeps rows with missing values and also holds out test rows.
    """
    dataset, catalog_entry = selection.dataset, load_catalog().get(selection.dataset.id)
    ratio_labels = {ratio: ratio.replace("-", " / ") for ratio in ratio_parameter.options}
    ratio = controls.render_control(t, ratio_parameter, option_labels=ratio_labels)
    is_stratified = controls.render_control(t, data_selector.STRATIFY)
    sample_size = max_rows
    with selection.details_container:
        if not (catalog_entry and catalog_entry.is_generated):
            parameter = IntParameter(
                "rows", max_rows, data_selector.MIN_ROWS, max_rows, depends_on=DATASET_PARAMS
            )
            sample_size = controls.render_control(t, parameter.with_max(len(dataset.frame)))
        seed = data_selector.select_seed(t)
        data_selector.render_credit(t, dataset.id)
    if sample_size < len(dataset.frame):
        notice = t("sampled", sample_size=sample_size, total_count=len(dataset.frame))
        selection.feature_container.markdown(notice)
    return call_cached(partition_dataset, dataset, sample_size, ratio, is_stratified, seed)
