from django.conf import settings
from django.db import models

from checker.models.fields import PackedField
from checker.models.policy import default_sections


class Assignment(models.Model):
    """Work handed in here is checked officially, with these settings, and its reviewer sees it."""

    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="assignments")
    title = models.CharField(max_length=200)
    libraries = models.JSONField(default=list)
    sensitivity = models.CharField(max_length=10, default="standard")
    sections = models.JSONField(default=default_sections)
    template = PackedField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title
