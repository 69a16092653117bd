"""The audit log's page."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from checker.roles import administrators_only
from files.models import AuditEvent
from files.web import Request, page_of, query_of

TOPICS = {
    "downloads": (_("Downloads"), Q(action__endswith=".download")),
    "reviews": (_("Reviews"), Q(action__startswith="review.")),
    "corpus": (_("Corpus changes"), Q(action__startswith="corpus.") | Q(action="document.erase")),
    "accounts": (_("Accounts"), Q(action__regex=r"^(user|group|password|token)\.")),
}
# An action that is missing here is shown by its code.
ACTIONS = {
    "assignment.close": _("Closed an assignment"),
    "assignment.create": _("Made an assignment"),
    "assignment.delete": _("Deleted an assignment"),
    "assignment.edit": _("Changed an assignment"),
    "assignment.hand_over": _("Handed an assignment over"),
    "assignment.open": _("Opened an assignment"),
    "assignment.upload": _("Uploaded a class's work"),
    "check.delete": _("Deleted checks"),
    "check.expire": _("Deleted expired checks"),
    "corpus.add": _("Added sources"),
    "corpus.create": _("Made a library"),
    "corpus.delete": _("Deleted from the corpus"),
    "corpus.edit": _("Edited the corpus"),
    "corpus.merge": _("Merged duplicates"),
    "corpus.settings": _("Changed a library's settings"),
    "document.erase": _("Erased a document"),
    "file.download": _("Downloaded a file"),
    "file.erase": _("Erased files"),
    "group.create": _("Made a group"),
    "group.delete": _("Deleted a group"),
    "group.edit": _("Changed a group"),
    "model.activate": _("Activated a model"),
    "model.deactivate": _("Deactivated a model"),
    "model.delete": _("Deleted a model"),
    "model.register": _("Registered a model"),
    "model.rollback": _("Rolled a model back"),
    "model.trial": _("Tried a model"),
    "password.change": _("Changed their password"),
    "password.link": _("Made a password link"),
    "password.reset": _("Reset a password"),
    "report.download": _("Downloaded a report"),
    "review.confirm": _("Confirmed a match"),
    "review.dismiss": _("Dismissed a match"),
    "review.export": _("Exported decisions"),
    "review.undo": _("Undid a decision"),
    "settings.change": _("Changed the settings"),
    "site.backup": _("Made a backup"),
    "site.restore": _("Restored a backup"),
    "source.download": _("Downloaded a source"),
    "token.create": _("Made an API token"),
    "token.revoke": _("Revoked an API token"),
    "user.create": _("Made an account"),
    "user.delete": _("Deleted an account"),
    "user.edit": _("Changed an account"),
    "user.import": _("Imported a class list"),
}


@administrators_only
def audit_log(request: Request) -> HttpResponse:
    events = AuditEvent.objects.order_by("-pk")
    if (topic := request.GET.get("topic")) in TOPICS:
        events = events.filter(TOPICS[topic][1])
    if query := query_of(request):
        events = events.filter(Q(username__icontains=query) | Q(subject__icontains=query) | Q(action=query))
    page = page_of(request, events)
    context = {
        "page": page,
        "events": [(event, ACTIONS.get(event.action, event.action)) for event in page],
        "topics": [(name, label) for name, (label, _filter) in TOPICS.items()],
    }
    return render(request, "accounts/audit.html", context)
