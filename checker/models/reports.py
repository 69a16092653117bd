import secrets

from django.db import models

from checker.models.checks import Check
from checker.models.fields import PackedField


def new_number() -> str:
    """100 random bits, in characters that cannot be mistaken for one another on paper."""
    groups = ("".join(secrets.choice("0123456789ABCDEFGHJKMNPQRSTVWXYZ") for _ in range(5)) for _ in range(4))
    return "-".join(groups)


class Report(models.Model):
    """The one stored result of a check. `data` is `Result.as_json()`."""

    subject = models.OneToOneField(Check, models.CASCADE, primary_key=True, related_name="report")
    number = models.CharField(max_length=23, unique=True, default=new_number)
    data = PackedField()


class Quote(models.Model):
    """A report quotes this origin, which accounts for so many of its checked characters."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="quotes")
    origin = models.CharField(max_length=24, db_index=True)
    characters = models.PositiveIntegerField()
    private = models.BooleanField(default=False, help_text="The origin and the report are one user's own.")
    erased = models.BooleanField(default=False)
