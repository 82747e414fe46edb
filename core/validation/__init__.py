"""How reliable a score is: repeated splits, k-fold cross-validation, learning curves and grid search."""
