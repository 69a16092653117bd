import json

import numpy as np
import onnxruntime
import pytest
from django.core.management import CommandError, call_command

from models_ml.distances import cosine
from models_ml.tokens import load_tokenizer
from tests.encoders import tiny

pytestmark = pytest.mark.once


def test_score_pairs(db, tmp_path, capsys):
    (tmp_path / "pairs.tsv").write_text("怎么退款\t怎么退款\n怎么退款\t退回货款的流程\t1\n怎么退款\t今天下雨\t0\n")
    call_command("score_pairs", tmp_path / "pairs.tsv")
    same, near, far = map(json.loads, capsys.readouterr().out.splitlines())
    assert same == pytest.approx({"score": 1, "cosine": 1, "euclidean": 0, "manhattan": 0}, abs=1e-5)
    assert near["score"] == pytest.approx((near["cosine"] + 1) / 2, abs=1e-5)
    assert near["score"] > far["score"] and far["label"] == 0


def test_score_pairs_names_what_is_wrong(tmp_path):
    (tmp_path / "pairs.tsv").write_text("甲\t乙\n丙\t丁\n戊\n")
    with pytest.raises(CommandError, match="line 3"):
        call_command("score_pairs", tmp_path / "pairs.tsv")
    (tmp_path / "pairs.tsv").write_text("甲\t乙\n")
    with pytest.raises(CommandError, match="There is no folder"):
        call_command("score_pairs", tmp_path / "pairs.tsv", model=str(tmp_path / "missing"))


@pytest.mark.parametrize(("make", "options"), [(tiny.transformer, []), (tiny.bilstm, ["--int8"])])
def test_export_model_runs_outside_the_site(tmp_path, capsys, make, options):
    folder, output, texts = make(tmp_path / "model"), tmp_path / "onnx", tiny.random_texts(7)
    call_command("export_model", folder, output, *options)
    assert json.loads(capsys.readouterr().out)["least_cosine_to_original"] > 0.99
    tokenizer = load_tokenizer(output)
    ids, mask = tokenizer.pad(tokenizer.encode(texts))
    [vectors] = onnxruntime.InferenceSession(output / "model.onnx").run(None, {"ids": ids, "mask": mask})
    assert np.min(cosine(vectors, tiny.original_vectors(folder, texts))) > 0.99
    with pytest.raises(CommandError, match="exists already"):
        call_command("export_model", folder, output)


def test_an_export_that_differs_is_not_kept(tmp_path, monkeypatch):
    folder = tiny.cross_encoder(tmp_path / "model")
    monkeypatch.setattr("models_ml.networks.Network.infer", lambda _, rows: tiny.torch.full((len(rows), 1), 9.0))
    with pytest.raises(CommandError, match="differs from the original"):
        call_command("export_model", folder, tmp_path / "onnx")
    assert list(tmp_path.iterdir()) == [folder]
