from django.conf import settings
from django.db import models


class AuditEvent(models.Model):
    """Who did what. It names things and never holds their text."""

    time = models.DateTimeField(auto_now_add=True, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(max_length=150)
    action = models.CharField(max_length=40)
    subject = models.CharField(max_length=300)
