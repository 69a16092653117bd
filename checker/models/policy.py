from typing import Self

from django.db import models

from files.readers.reading import CHECKED_BY_DEFAULT


def default_sections() -> list[str]:
    return list(CHECKED_BY_DEFAULT)


class Policy(models.Model):
    """What administrators have set for the whole site. There is one row."""

    sections = models.JSONField(default=default_sections)
    pass_mark = models.PositiveSmallIntegerField(default=15, help_text="Percent; a ratio up to this passes.")
    high_mark = models.PositiveSmallIntegerField(default=30, help_text="Percent; a ratio above this is high.")
    registration_open = models.BooleanField(default=False)
    retention_days = models.PositiveIntegerField(null=True, blank=True)

    @classmethod
    def current(cls) -> Self:
        return cls.objects.get_or_create(pk=1)[0]
