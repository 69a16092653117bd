from django.conf import settings
from django.db import models


class IssuedPassword(models.Model):
    """The user's password was made by the site and handed over by somebody else, so they must replace it."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="issued")
