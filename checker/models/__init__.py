from checker.models.assignments import Assignment
from checker.models.checks import Batch, Check, CheckText
from checker.models.jobs import Job, Worker
from checker.models.libraries import Change, Library, Source, SourceText
from checker.models.policy import Policy
from checker.models.reports import Quote, Report

__all__ = [
    "Assignment",
    "Batch",
    "Change",
    "Check",
    "CheckText",
    "Job",
    "Library",
    "Policy",
    "Quote",
    "Report",
    "Source",
    "SourceText",
    "Worker",
]
