"""The kinds of job, and the services that do them."""

from dataclasses import dataclass

ENCODE = "encode"  # Needs the encoder and the index: the queue for a GPU host.
READ = "read"
QUEUES = (ENCODE, READ)


@dataclass(frozen=True)
class JobKind:
    """Dotted paths keep a worker's heavy imports out of the web process.

    `run(lease)` does one short step and returns True if there is more to do; it must be safe to repeat.
    `fail(subject, error)` records a `UserError` that ended the job.
    """

    queue: str
    run: str
    fail: str


KINDS = {
    "check": JobKind(ENCODE, "checker.checks.run.run_check", "checker.checks.run.fail_check"),
    "batch": JobKind(READ, "checker.checks.run.read_batch", "checker.checks.run.fail_batch"),
    "tidy": JobKind(READ, "checker.operations.retention.tidy", "checker.operations.retention.fail_tidy"),
    "model": JobKind(ENCODE, "checker.matching.preparing.prepare_model", "checker.matching.preparing.fail_model"),
    "trial": JobKind(ENCODE, "checker.matching.trials.run_trial", "checker.matching.trials.fail_trial"),
    "vectors": JobKind(ENCODE, "checker.matching.vectors.make_vectors", "checker.matching.vectors.fail_vectors"),
    "duplicates": JobKind(READ, "checker.matching.duplicates.run_scan", "checker.matching.duplicates.fail_scan"),
    "import": JobKind(READ, "checker.corpus.uploads.read_waiting", "checker.corpus.uploads.fail_waiting"),
}
