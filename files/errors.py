"""Failures whose cause the user should read, in their own language."""

from typing import Any


def gettext_noop(message: str) -> str:
    """Mark a message for the translation catalogue in code that cannot import Django."""
    return message


class UserError(Exception):
    """Names a cause and what to do about it.

    The template stays apart from its values, so that a failure stored by a worker can be
    shown later in whichever language its reader uses.
    """

    def __init__(self, template: str, **values: str | int | float) -> None:
        super().__init__(template % values if values else template)
        self.template = template
        self.values = values
        self.file = ""

    def __str__(self) -> str:
        return f"{self.file}: {self.args[0]}" if self.file else str(self.args[0])

    def about(self, file: str) -> "UserError":
        """The same failure with the name of its file, for where it could be taken for another's."""
        named = UserError(self.template, **self.values)
        named.file = file
        return named

    def as_json(self) -> dict[str, Any]:
        return {"template": self.template, "values": self.values} | ({"file": self.file} if self.file else {})
