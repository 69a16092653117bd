"""The entry point of `manage.py` and of the installed `duizhao` command."""

import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "plagiarism_site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What programs read is UTF-8 whatever the locale. A terminal keeps its own encoding.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
