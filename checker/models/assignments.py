from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from checker.models.fields import PackedField
from checker.models.policy import default_sections


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def open(self) -> Self:
        return self.filter(closed=False).exclude(due__lte=timezone.now())


class Assignment(models.Model):
    """Work handed in here is checked officially, with these settings, and its reviewer sees it.

    Without libraries the work is only received, until the reviewer cross-checks it.
    """

    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="assignments")
    title = models.CharField(max_length=200)
    instructions = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    everyone = models.BooleanField(default=False, help_text="All users may hand in, not only `groups` and `members`.")
    groups = models.ManyToManyField("auth.Group", blank=True, related_name="assignments")
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    due = models.DateTimeField(null=True, blank=True)
    closed = models.BooleanField(default=False)

    libraries = models.JSONField(default=list)
    sensitivity = models.CharField(max_length=10, default="standard")
    sections = models.JSONField(default=default_sections)
    template = PackedField(null=True)
    template_name = models.CharField(max_length=255, blank=True)

    objects = AssignmentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])

    @property
    def is_open(self) -> bool:
        """Members may hand in. The reviewer can upload for them at any time."""
        return not self.closed and (self.due is None or self.due > timezone.now())


class StagedFile(models.Model):
    """A file that the reviewer has uploaded, kept until they have said whose it is."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="staged")
    name = models.CharField(max_length=1000)
    file = models.CharField(max_length=100, blank=True)
    error = models.JSONField(null=True)
    created = models.DateTimeField(auto_now_add=True)
