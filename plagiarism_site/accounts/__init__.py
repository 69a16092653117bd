"""Signing in, users and groups."""
