"""Settings, URLs, accounts and the processes that make up a running site."""

from plagiarism_site.celery import app as celery_app

__all__ = ["celery_app"]
