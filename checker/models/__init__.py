from checker.models.access import Receipt, Tally, Token
from checker.models.assignments import Assignment, StagedFile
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
    "Receipt",
    "Report",
    "Source",
    "SourceText",
    "StagedFile",
    "Tally",
    "Token",
    "Worker",
]
