from django.db import models
from django.db.models.functions import Now


class Job(models.Model):
    """Work that is owed. The row goes when the work is done; the broker only wakes workers.

    A worker may take a job once `due` has passed. While it works it holds `token` and keeps
    pushing `due` ahead, so the job of a worker that has died falls due again by itself.
    """

    kind = models.CharField(max_length=20)
    subject = models.BigIntegerField()
    queue = models.CharField(max_length=10)
    lane = models.CharField(max_length=40)
    turn = models.BigIntegerField()
    due = models.DateTimeField(db_default=Now())
    token = models.UUIDField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    again = models.BooleanField(default=False, help_text="Asked for once more since it was taken.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="job_once")]
        indexes = [models.Index(fields=["turn", "id"]), models.Index(fields=["lane", "turn"])]


class Worker(models.Model):
    """What a worker last said of itself."""

    name = models.CharField(max_length=200, primary_key=True)
    queues = models.JSONField()
    device = models.CharField(max_length=100, blank=True)
    doing = models.CharField(max_length=50, blank=True)
    revision = models.BigIntegerField(null=True, help_text="The last change that its index holds.")
    problem = models.JSONField(null=True)
    seen = models.DateTimeField()
