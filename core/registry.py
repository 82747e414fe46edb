"""The models that can be fitted on any table. The workbench and the validation lesson offer all of them."""

from core.belief_networks.models import NAIVE_BAYES
from core.ensembles.adaboost import ADABOOST
from core.ensembles.models import BOOSTING, BOOSTING_REGRESSION, FOREST, FOREST_REGRESSION
from core.estimators import ModelSpec, Task
from core.kernels.svm import SVM
from core.knn.models import KNN, KNN_REGRESSION
from core.logistic.models import LOGISTIC
from core.neural_network.models import NETWORK
from core.regression.models import LINEAR
from core.regularization.penalties import ELASTIC_NET, LASSO, RIDGE
from core.tree.sklearn_tree import TREE_MODELS

# The order is that of the select boxes, and breaks ties between equal scores.
MODELS = (
    ADABOOST,
    NAIVE_BAYES,
    BOOSTING,
    FOREST,
    KNN,
    LOGISTIC,
    SVM,
    TREE_MODELS["classification"],
    NETWORK,
    BOOSTING_REGRESSION,
    ELASTIC_NET,
    FOREST_REGRESSION,
    KNN_REGRESSION,
    LASSO,
    LINEAR,
    RIDGE,
    TREE_MODELS["regression"],
)
# These convert features to float32.
TREE_BASED_MODELS = (
    ADABOOST,
    BOOSTING,
    BOOSTING_REGRESSION,
    FOREST,
    FOREST_REGRESSION,
    *TREE_MODELS.values(),
)


def get_models(task: Task) -> dict[str, ModelSpec]:
    """Return the models for `task` by id."""
    return {model.id: model for model in MODELS if model.task == task}
