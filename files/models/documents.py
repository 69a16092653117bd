from django.conf import settings
from django.db import models
from django.urls import reverse

from files.names import MAX_NAME, SORT_KEY_LENGTH


class Item(models.Model):
    """What documents and folders have in common.

    Deleting an item marks it and all within it as `trashed`, and takes it out of its `parent`, which is kept as
    `former_parent`. So the trash lists the trashed items without a parent, and each is restored or erased alone.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="%(class)ss")
    parent = models.ForeignKey("files.Folder", models.CASCADE, null=True, related_name="%(class)ss")
    former_parent = models.ForeignKey("files.Folder", models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME)
    sort_key = models.CharField(max_length=SORT_KEY_LENGTH, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    trashed = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["owner", "parent", "sort_key"], name="%(class)s_listing")]

    def __str__(self) -> str:
        return self.name


class Folder(Item):
    def get_absolute_url(self) -> str:
        return reverse("folder", args=[self.pk])


class Document(Item):
    """A file that a user keeps. `file` is its key in the store."""

    file = models.CharField(max_length=100)
    size = models.BigIntegerField()
    is_archive = models.BooleanField(default=False, help_text="A zip of documents, each of which gets its own check.")
    favourite = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])


class Quota(models.Model):
    """A user's own limit on the size of their files, where it differs from the site's."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    limit = models.BigIntegerField(null=True)
