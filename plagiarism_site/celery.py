import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "plagiarism_site.settings")

app = Celery("duizhao", include=["checker.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
