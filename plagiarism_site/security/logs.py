"""Keeps documents out of the log."""

import logging
import traceback
from typing import Any

from django.db import InterfaceError, OperationalError
from django.template import TemplateDoesNotExist, TemplateSyntaxError

# Their messages speak of the machine or of the code, and never quote a value.
PLAIN_SPOKEN = (OSError, OperationalError, InterfaceError, ImportError, TemplateDoesNotExist, TemplateSyntaxError)


class Discreet(logging.Formatter):
    """Says where an exception arose and of what type it is. Its message may quote a document, so it stays out."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering here.
        return super().format(record)

    def formatException(self, info: Any) -> str:
        chain: list[BaseException] = []
        error = info[1]
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to:\n".join(map(_describe, reversed(chain)))


def _describe(error: BaseException) -> str:
    message = f": {error}" if isinstance(error, PLAIN_SPOKEN) else ""
    return f"Traceback:\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}{message}"
