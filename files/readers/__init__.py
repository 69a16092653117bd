"""Bytes to text, sections and flags. Nothing here knows of Django."""
