"""Fit the decision model from labelled data. Only `fit_decision` and the accuracy benchmark import this."""
