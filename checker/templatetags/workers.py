from django import template

from checker.jobs.queue import live_workers, unserved_queues

register = template.Library()


@register.inclusion_tag("checks/workers.html")
def worker_notice() -> dict[str, object]:
    """Says so when work cannot proceed: no worker is running, or one has no model or no room."""
    troubled = live_workers().filter(problem__isnull=False).first()
    return {"absent": bool(unserved_queues()), "problem": troubled and troubled.problem}
