"""k-nearest neighbors: the k closest training rows vote on a query's class."""
