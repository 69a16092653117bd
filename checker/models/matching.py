from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from checker.models.checks import Check
from checker.models.fields import PackedField
from checker.models.libraries import Library, Source


class TrainedModel(models.Model):
    """A model that the site can use. The one row without a `file` stands for `settings.MODEL`."""

    class Kind(models.TextChoices):
        BERT = "bert", _("BERT encoder")
        BILSTM = "bilstm", _("Siamese BiLSTM")
        CROSS_ENCODER = "cross-encoder", _("Cross-encoder")
        FUSION = "fusion", _("Fusion")

    class State(models.TextChoices):
        PREPARING = "preparing", _("Preparing")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Failed")

    name = models.CharField(max_length=500)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.BERT)
    file = models.CharField(max_length=100, blank=True, help_text="A zip of the model's folder.")
    fingerprint = models.CharField(max_length=20, blank=True, unique=True)
    network = models.JSONField(default=dict, help_text="From its card: a fusion's coefficients and models.")
    scores = models.JSONField(default=dict, help_text="From its card: measured on its own validation data.")
    measured = models.JSONField(default=dict, help_text="Measured by a worker, on the same pairs for every model.")
    state = models.CharField(max_length=10, choices=State, default=State.PREPARING)
    error = models.JSONField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_encoder(self) -> bool:
        return self.kind in (self.Kind.BERT, self.Kind.BILSTM)


class Rollout(models.Model):
    """Which models are in use. The newest row is in force, and rolling back removes it."""

    encoder = models.ForeignKey(TrainedModel, models.CASCADE, related_name="+")
    candidate = models.ForeignKey(TrainedModel, models.CASCADE, null=True, related_name="+")
    share = models.PositiveSmallIntegerField(default=0, help_text="Percent of self-checks that get the candidate.")
    reranker = models.ForeignKey(TrainedModel, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)


class ModelUse(models.Model):
    """The registered model that a check was run with. A check without one had the configured model."""

    subject = models.OneToOneField(Check, models.CASCADE, primary_key=True, related_name="model_use")
    model = models.ForeignKey(TrainedModel, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=500)


class Trial(models.Model):
    """A check run again with the active model and with another, for administrators only. It holds no text."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="trials")
    baseline = models.ForeignKey(TrainedModel, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Check, models.CASCADE, related_name="+")
    baseline_ratio = models.FloatField(null=True)
    baseline_spans = models.JSONField(default=list)
    ratio = models.FloatField(null=True)
    gained = models.FloatField(null=True, help_text="The share of the document that only `model` marks.")
    lost = models.FloatField(null=True, help_text="The share that only `baseline` marks.")
    error = models.JSONField(null=True)


class Feedback(models.Model):
    """A user's word on whether two texts mean the same. It goes with the user, and with the source it quotes."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64)
    texts = PackedField()
    similar = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "digest"], name="feedback_once")]


class SentenceVectors(models.Model):
    """One encoder's vectors for a stretch of a source's sentences, for searching a library."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=20)
    part = models.PositiveIntegerField()
    last = models.BooleanField()
    spans = models.BinaryField()
    vectors = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "fingerprint", "part"], name="vectors_once")]


class Sketch(models.Model):
    """A few hashes that near-duplicate sources have in common."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="sketch")
    hashes = models.BinaryField()


class DuplicateScan(models.Model):
    library = models.OneToOneField(Library, models.CASCADE, primary_key=True, related_name="duplicate_scan")
    paired = models.BooleanField(default=False)
    finished = models.DateTimeField(null=True)
    error = models.JSONField(null=True)


class Duplicate(models.Model):
    """Two sources that may be the same work. Each share is that of one's text that the other also has."""

    older = models.ForeignKey(Source, models.CASCADE, related_name="+")
    newer = models.ForeignKey(Source, models.CASCADE, related_name="+")
    older_share = models.FloatField(null=True)
    newer_share = models.FloatField(null=True)
