"""Folders, uploads and the readers that turn them into text."""
