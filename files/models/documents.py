from django.conf import settings
from django.db import models


class Folder(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="folders")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    name = models.CharField(max_length=255)
    trashed = models.DateTimeField(null=True)


class Document(models.Model):
    """A file that a user keeps. `file` is its key in the store."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="documents")
    folder = models.ForeignKey(Folder, models.CASCADE, null=True, related_name="documents")
    name = models.CharField(max_length=255)
    file = models.CharField(max_length=100)
    size = models.BigIntegerField()
    created = models.DateTimeField(auto_now_add=True)
    trashed = models.DateTimeField(null=True)
