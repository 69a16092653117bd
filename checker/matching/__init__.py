"""Choosing an encoder, and the matching service."""
