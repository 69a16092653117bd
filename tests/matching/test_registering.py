import io
import json
import shutil
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from checker.matching import archive, copies
from checker.matching.copies import ModelCopy
from checker.models import TrainedModel
from files import store
from files.errors import UserError
from models_ml.encoders import load_encoder
from tests import documents, helpers
from tests.encoders import tiny


def zipped(folder, *roots):
    files = {f"{root}{path.name}": path.read_bytes() for root in roots for path in folder.iterdir()}
    return SimpleUploadedFile("model.zip", documents.make_zip(files))


def test_an_uploaded_model_is_prepared_from_the_store(administrator, client_of, tmp_path):
    folder, client = tiny.transformer(tmp_path / "trained"), client_of(administrator)
    (folder / "duizhao.json").write_text(json.dumps({"kind": "bert", "max_tokens": 64, "scores": {"spearman": 0.4321}}))
    response = client.post(
        reverse("register_model"), {"name": "法学 v1", "file": zipped(folder, "我的模型/")}, follow=True
    )
    assert "Preparing" in response.text
    shutil.rmtree(folder)

    helpers.run_jobs()
    configured, model = TrainedModel.objects.order_by("fingerprint")
    assert (configured.state, model.state) == ("ready", "ready")
    assert configured.measured["passed"] == configured.measured["cases"]
    assert ModelCopy.of(model).load(load_encoder, "cpu").fingerprint == model.fingerprint
    listing = client.get(reverse("admin_models")).text
    assert "法学 v1" in listing and "0.432" in listing and f"{model.measured['auc']:.3f}" in listing


def test_a_damaged_copy_is_fetched_again(register):
    copy = ModelCopy.of(model := register("small"))
    copy.location()
    copies._fetched.clear()  # As in a worker that has been started since.
    (copy.cache / "model" / "tokenizer.json").unlink()
    assert copy.load(load_encoder, "cpu").fingerprint == model.fingerprint


def test_a_model_that_does_not_load_fails_with_its_cause(administrator, client_of, tmp_path):
    (tiny.transformer(tmp_path / "torn") / "model.safetensors").write_bytes(b"cut short")
    call_command("register_model", tmp_path / "torn")
    helpers.run_jobs()
    model, client = TrainedModel.objects.get(name="torn"), client_of(administrator)
    assert "weights are damaged" in client.get(reverse("admin_model", args=[model.pk])).text
    assert "not ready" in client.post(reverse("activate_model", args=[model.pk]), follow=True).text


def test_refusals_name_their_cause(register, administrator, client_of, tmp_path):
    register("first")
    other, client = tiny.transformer(tmp_path / "other", seed=1), client_of(administrator)
    (tmp_path / "empty").mkdir()
    for fields, message in [
        ({"folder": tmp_path / "first"}, "already registered, as first"),
        ({"folder": other, "name": "first"}, "Another model is called first"),
        ({"folder": tmp_path / "missing"}, "no folder at that path"),
        ({"folder": tmp_path / "empty"}, "config.json is missing"),
        ({"file": SimpleUploadedFile("model.zip", b"not a zip")}, "is not a zip"),
        ({"file": zipped(other, "a/", "b/")}, "exactly one model"),
        ({}, "either a zip or a path"),
    ]:
        response = client.post(reverse("register_model"), {"name": "second", **fields})
        assert response.status_code == 400 and message in response.text, message
    with pytest.raises(CommandError, match="already registered"):
        call_command("register_model", tmp_path / "first", name="again")
    assert TrainedModel.objects.exclude(file="").count() == 1


def test_only_a_model_s_own_files_are_unpacked(tmp_path, monkeypatch):
    file = io.BytesIO(documents.make_zip({"config.json": b"{}", "pytorch_model.bin": b"pickle", "../up.json": b"{}"}))
    archive.unpack(file, tmp_path / "model")
    assert [path.name for path in tmp_path.rglob("*.*")] == ["config.json"]
    monkeypatch.setattr(archive, "MOST_GIGABYTES", 0)
    with pytest.raises(UserError, match="at most"):
        archive.unpack(file, tmp_path / "model")


def test_deleting_removes_the_stored_file_and_the_copy(
    register, administrator, client_of, django_capture_on_commit_callbacks
):
    model = register("small")
    ModelCopy.of(model).location()
    assert zipfile.is_zipfile(io.BytesIO(store.read(model.file)))
    with django_capture_on_commit_callbacks(execute=True):
        client_of(administrator).post(reverse("delete_model", args=[model.pk]))
    assert isinstance(store.read_or_error(model.file), UserError)
    assert not ModelCopy.of(model).cache.exists()


def test_only_administrators_see_or_change_models(register, reviewer, client_of):
    model, client = register("small"), client_of(reviewer)
    for name in ("admin_models", "register_model", "remove_reranker"):
        assert client.post(reverse(name)).status_code == 404
    for name in ("admin_model", "prepare_model", "try_model", "activate_model", "delete_model", "roll_back_model"):
        assert client.post(reverse(name, args=[model.pk])).status_code == 404
