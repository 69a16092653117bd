"""One of everything. Whatever is the owner's alone has SECRET in its name or its text."""

import io
from datetime import timedelta

from django.contrib.auth.models import Group
from django.utils import timezone

from checker.api.tokens import create_token
from checker.assignments.handing_in import hand_in
from checker.checks.submit import Options, Work, kept, submit
from checker.corpus.sources import delete_library
from checker.jobs.kinds import QUEUES
from checker.models import Assignment, Rollout, TrainedModel, Worker
from files import services, trash
from files.selection import Selection
from tests.documents import make_docx
from tests.helpers import BEES, HONEST, PRINTING, RIVER, checked, make_library, run_jobs

SECRET = "Xyzzy"
ROLES = {
    "owner": "reviewer",
    "colleague": "reviewer",
    "pupil": "member",
    "stranger": "member",
    "administrator": "administrator",
}


class World:
    """The colleague and the pupil are in the owner's group. The pupil has handed work in to the owner."""

    def __init__(self, make_user):
        self.users = {name: make_user(name, role) for name, role in ROLES.items()}
        self.tokens = {name: create_token(user, "tests") for name, user in self.users.items()}
        self.owner, self.group = self.users["owner"], Group.objects.create(name="Class 1")
        self.group.user_set.add(self.owner, self.users["colleague"], self.users["pupil"])
        rows = {"owner": self.owner, "token": self.owner.tokens.get(), "group": self.group}
        rows |= self._files() | self._libraries() | self._models()
        rows |= self._checks(rows)
        self.things = {name: row.pk for name, row in rows.items()} | {"number": rows["check"].report.number}
        self.things["quoted"] = self._deleted_but_quoted()

    def _files(self):
        def upload(path):
            content = io.BytesIO(make_docx(f"{RIVER}\n{SECRET} {HONEST}"))
            return services.upload(owner=self.owner, parent=None, path=path, file=content)

        document, trashed = upload(f"{SECRET}/{SECRET}.docx"), upload(f"old {SECRET}.docx")
        services.set_favourite(document, True)
        trash.discard(Selection.of(trashed))
        return {"document": document, "folder": document.parent, "trashed": trashed}

    def _libraries(self):
        library = make_library(SECRET, {f"{SECRET}.txt": f"{RIVER}{SECRET}"}, owner=self.owner)
        readable = make_library("Readable", {"bees.txt": BEES}, everyone=False, readable=True)
        readable.groups.add(self.group)
        closed = make_library("Closed", {"printing.txt": PRINTING})
        return {
            "library": library,
            "source": library.sources.get(),
            "readable": readable,
            "readable_source": readable.sources.get(),
            "closed": closed,
            "closed_source": closed.sources.get(),
        }

    def _deleted_but_quoted(self):
        library = make_library("Gone", {"gone.txt": HONEST})
        key = checked(self.owner, HONEST, library).report.quotes.get().origin
        delete_library(library)
        return key

    def _models(self):
        model = TrainedModel.objects.create(name="configured", state=TrainedModel.State.READY)
        failed = TrainedModel.objects.create(name="other", fingerprint="other", state=TrainedModel.State.FAILED)
        Worker.objects.create(name="worker", queues=list(QUEUES), seen=timezone.now() + timedelta(hours=1))
        return {"model": model, "failed_model": failed, "rollout": Rollout.objects.create(encoder=model)}

    def _checks(self, rows):
        libraries = [rows["library"].pk]
        [check] = submit(owner=self.owner, works=kept([rows["document"]]), options=Options(libraries))
        works = [Work(f"{SECRET} {number}.txt", f"{SECRET} {HONEST}".encode()) for number in (1, 2)]
        batch = submit(owner=self.owner, works=works, options=Options([], cross=True), name=SECRET)[0].batch
        assignment = Assignment.objects.create(reviewer=self.owner, title="Essay", libraries=[rows["closed"].pk])
        assignment.groups.add(self.group)
        official = hand_in(assignment, self.users["pupil"], [Work("essay.docx", make_docx(PRINTING))])
        run_jobs()
        return {"check": check, "batch": batch, "assignment": assignment, "official": official}
