"""Tree ensembles: the random forest, AdaBoost and gradient boosting."""
