import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from checker.models.fields import PackedField


class Library(models.Model):
    """A set of sources: private if it has an owner, otherwise the site's."""

    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="libraries")
    everyone = models.BooleanField(default=True, help_text="All users may check against it, not only `groups`.")
    groups = models.ManyToManyField("auth.Group", blank=True, related_name="libraries")
    readable = models.BooleanField(default=False, help_text="Those who may check may also browse and search.")
    confidential = models.BooleanField(default=False, help_text="Members see no source text or title.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["name"], condition=models.Q(owner=None), name="site_library_name"),
            models.UniqueConstraint(fields=["owner", "name"], name="private_library_name"),
        ]

    def __str__(self) -> str:
        return self.name


class Source(models.Model):
    """A document in a library. Its upload is kept, under the key `file`, only until it has been read."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        READY = "ready", _("Searchable")
        FAILED = "failed", _("Failed")

    library = models.ForeignKey(Library, models.CASCADE, related_name="sources")
    name = models.CharField(max_length=1000)
    title = models.CharField(max_length=300)
    author = models.CharField(max_length=200, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64)
    file = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    error = models.JSONField(null=True, blank=True)
    characters = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "digest"], name="source_once_per_library")]
        indexes = [models.Index(fields=["library", "state", "characters"])]

    def __str__(self) -> str:
        return self.title


class SourceText(models.Model):
    """Apart from `Source`, so that lists never load it."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="+")
    text = PackedField()


class Change(models.Model):
    """A source has come or gone. Every index replays these in the order of their ids.

    `mark` tells this history from another with the same ids, such as one continued from a backup.
    """

    source = models.BigIntegerField()
    mark = models.UUIDField(default=uuid.uuid4)
