"""Encoders, distances, matchers and training."""
