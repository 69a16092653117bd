"""Word's fields, which have a code that is not shown and a result that is."""

import re

from files.readers.draft import Draft, Look

# A phonetic guide may be an equation field, whose base text stands in the code and has no result.
_PHONETIC_GUIDE = re.compile(r"\s*EQ\b.*?\\o(?:\\a[a-z])?\(\\s\\(?:up|do) ?\d*\([^()]*\)[,;](.*)\)", re.DOTALL)
# These show their code as ordinary text, which is a known way to keep it from checkers. MT… are MathType's own buttons.
_SHOWS_ITSELF = re.compile(r"\s*(?:EQ|(?:MACRO|GOTO)BUTTON\s+(?!MT)\S+)\s(.*)", re.DOTALL | re.IGNORECASE)
_SWITCHES = re.compile(r"\\\*\s*(?:\"[^\"]*\"|\S+)|\\[A-Za-z]+\d*|[\\()]")


def shown_by_code(code: str) -> str:
    """What a field without a result shows."""
    if guide := _PHONETIC_GUIDE.match(code[:1000]):
        return guide[1]
    shown = _SHOWS_ITSELF.match(code)
    return _SWITCHES.sub("", shown[1]).strip() if shown else ""


class Fields:
    """Follows the marks that begin, divide and end nested fields, and keeps their codes out of the text."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._open: list[bool] = []  # for each, whether its code is still going on
        self._code: list[str] = []
        self.in_code = False

    def begin(self) -> None:
        self._open.append(True)
        self.in_code = True

    def add_code(self, text: str) -> None:
        self._code.append(text)

    def separate(self) -> None:
        self._open[-1:] = [False]
        self._code.clear()
        self.in_code = True in self._open

    def end(self, look: Look) -> None:
        del self._open[-1:]
        self.in_code = True in self._open
        if not self.in_code:
            self._draft.add(shown_by_code("".join(self._code)), look)
            self._code.clear()

    def end_paragraph(self) -> None:
        """A code that is never closed must not swallow the rest of the document."""
        self._open.clear()
        self._code.clear()
        self.in_code = False
