"""The audit log."""

from django.contrib.auth.models import User

from files.models import AuditEvent


def record(user: User | None, action: str, subject: str) -> None:
    """Log an action such as "report.download". No user means a command or the site itself."""
    username = user.username if user else ""
    AuditEvent.objects.create(user=user, username=username, action=action, subject=subject[:300])
