from django.conf import settings
from django.db import models

from checker.models.reports import Report


class Decision(models.Model):
    """One act of review. None is ever changed or removed: undoing one is a further decision.

    It concerns a match (by its number, from 1), an origin (by its key), or that match in that origin.
    """

    report = models.ForeignKey(Report, models.CASCADE, related_name="decisions")
    match = models.PositiveIntegerField(null=True)
    origin = models.CharField(max_length=24, blank=True)
    verdict = models.CharField(max_length=10)
    ground = models.CharField(max_length=10, blank=True)
    reason = models.CharField(max_length=500, blank=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    reviewer_name = models.CharField(max_length=150, help_text="Kept, should the account go.")
    ratio = models.FloatField(help_text="The total that this decision left.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
