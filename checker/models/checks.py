from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from checker.models.assignments import Assignment
from checker.models.fields import PackedField


class Sensitivity(models.TextChoices):
    LOOSE = "loose", _("Loose")
    STANDARD = "standard", _("Standard")
    STRICT = "strict", _("Strict")


class Batch(models.Model):
    """Documents submitted together. With `cross` they are also checked against each other."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=200)
    cross = models.BooleanField(default=False)
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="batches")
    template = PackedField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])


class Check(models.Model):
    """One document's check: official if it has an assignment, otherwise a self-check."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        RECEIVED = "received", _("Handed in")  # Readable, and kept for a cross-check: its assignment has no library.
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    UNFINISHED = (State.QUEUED, State.RUNNING)

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="checks")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="checks")
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="checks")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    author_name = models.CharField(max_length=200, blank=True, help_text="Given by a reviewer, for want of an account.")
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", help_text="The earlier draft.")

    name = models.CharField(max_length=1000)
    pasted = models.BooleanField(default=False)
    document = models.ForeignKey("files.Document", models.SET_NULL, null=True, related_name="checks")
    file = models.CharField(max_length=100, blank=True, help_text="Blank where the document's own file serves.")
    sha256 = models.CharField(max_length=64, blank=True)
    # A direct comparison has a second file in place of libraries.
    other_name = models.CharField(max_length=1000, blank=True)
    other_file = models.CharField(max_length=100, blank=True)

    libraries = models.JSONField(default=list)
    sensitivity = models.CharField(max_length=10, choices=Sensitivity, default=Sensitivity.STANDARD)
    sections = models.JSONField()

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    error = models.JSONField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    # Copies of the report's figures, for lists.
    characters = models.PositiveIntegerField(null=True)
    ratio = models.FloatField(null=True)
    corpus_ratio = models.FloatField(null=True)
    batch_ratio = models.FloatField(null=True)
    flagged = models.BooleanField(default=False, help_text="The report has integrity flags.")
    reviewed_ratio = models.FloatField(null=True, help_text="Null until a reviewer has decided something.")

    def get_absolute_url(self) -> str:
        return reverse("check", args=[self.pk])

    @property
    def file_key(self) -> str:
        """Blank once the document that was checked has been deleted for good."""
        return self.file or (self.document.file if self.document else "")

    @property
    def author_label(self) -> str:
        return (self.author.first_name or self.author.username) if self.author else self.author_name

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED


class CheckText(models.Model):
    """A cross-checked document as it was read, for the others of its batch to be checked against."""

    subject = models.OneToOneField(Check, models.CASCADE, primary_key=True, related_name="read")
    reading = PackedField()
