"""The lesson 'Logistic regression'."""
