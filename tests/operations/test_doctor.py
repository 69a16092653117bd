import os

import pytest
from django.core.management import CommandError, call_command

from checker.checks.submit import Options, Work, submit
from checker.corpus.replica import replica
from checker.models import Check, Job
from files import store
from tests.helpers import RIVER, checked, run_jobs


def test_what_can_be_mended_is_mended_only_when_asked(owner, library, settings, tmp_path, capsys):
    checked(owner, RIVER, library)
    submit(owner=owner, works=[Work("a.txt", RIVER.encode())], options=Options([library.pk]))
    Job.objects.all().delete()
    orphan, uploading = store.save(b"old"), store.save(b"new")
    os.utime(settings.MEDIA_ROOT / orphan, (0, 0))
    max(replica().folder.iterdir(), key=lambda path: path.stat().st_size).unlink()
    replica.cache_clear()
    settings.DATA_DIR = tmp_path

    with pytest.raises(CommandError, match="left: 3"):
        call_command("doctor")
    assert store.read(orphan) == b"old"
    call_command("doctor", "--repair")
    capsys.readouterr()
    call_command("doctor")
    assert capsys.readouterr().out == "All is in order.\n"
    assert ((tmp_path / "orphans" / orphan).read_bytes(), store.read(uploading)) == (b"old", b"new")
    run_jobs()
    assert list(Check.objects.values_list("ratio", flat=True)) == [1, 1]


def test_a_lost_file_is_named_and_its_report_kept(owner, library, settings, capsys):
    check = checked(owner, RIVER, library)
    (settings.MEDIA_ROOT / check.file).unlink()
    with pytest.raises(CommandError):
        call_command("doctor", "--repair")
    assert f"checker.Check {check.pk} has lost its file" in capsys.readouterr().out
    assert Check.objects.get().report
