"""The texts, and short ways to a library or a finished check."""

from checker.checks import peers
from checker.checks.submit import Options, Work, submit
from checker.corpus.sources import add_texts, new_source
from checker.jobs import runner
from checker.jobs.kinds import QUEUES
from checker.jobs.lease import Lease
from checker.models import Library
from tests.texts import BEES, HONEST, PASSWORD, PRINTING, RIVER, RIVER_REWORDED, SOURCES  # noqa: F401


def make_library(name, texts, **fields):
    library = Library.objects.create(name=name, **fields)
    add_texts(library, [(new_source(library, file, text.encode()), text) for file, text in texts.items()])
    return library


def run_jobs():
    """Do what a worker would, with the real encoder, until no job is due."""
    while lease := Lease.take(QUEUES):
        runner.run(lease)
    peers.forget_finished()


def checked(owner, text, *libraries, name="essay.txt", **options):
    """A finished check of a text, or of a file's bytes."""
    work = Work(name, text if isinstance(text, bytes) else text.encode())
    [check] = submit(owner=owner, works=[work], options=Options([each.pk for each in libraries], **options))
    run_jobs()
    check.refresh_from_db()
    return check
