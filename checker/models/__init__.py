from checker.models.access import Receipt, Tally, Token
from checker.models.assignments import Assignment, StagedFile
from checker.models.checks import Batch, Check, CheckText
from checker.models.jobs import Job, Worker
from checker.models.libraries import Change, Library, Source, SourceText
from checker.models.matching import (
    Duplicate,
    DuplicateScan,
    Feedback,
    ModelUse,
    Rollout,
    SentenceVectors,
    Sketch,
    TrainedModel,
    Trial,
)
from checker.models.policy import Policy
from checker.models.reports import Quote, Report
from checker.models.reviews import Decision

__all__ = [
    "Assignment",
    "Batch",
    "Change",
    "Check",
    "CheckText",
    "Decision",
    "Duplicate",
    "DuplicateScan",
    "Feedback",
    "Job",
    "Library",
    "ModelUse",
    "Policy",
    "Quote",
    "Receipt",
    "Report",
    "Rollout",
    "SentenceVectors",
    "Sketch",
    "Source",
    "SourceText",
    "StagedFile",
    "Tally",
    "Token",
    "TrainedModel",
    "Trial",
    "Worker",
]
