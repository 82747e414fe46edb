"""Introductory models: spam filters, regression and classification, centroids and Q-learning."""
