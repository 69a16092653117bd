"""Failures that the person running a command can put right."""


class InputError(Exception):
    """A file or a setting cannot be used. The message names the place and the fix."""
