"""Text as data: word counts, a naive Bayes filter and a next-word model."""
