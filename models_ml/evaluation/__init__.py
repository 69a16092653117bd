"""Measures matchers on labelled pairs, on ranking and on the regression cases."""
