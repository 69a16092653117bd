import pytest
import torch

from models_ml.encoders import ModelError
from models_ml.networks import load_network
from models_ml.networks.bilstm import BothWays
from models_ml.training.adversarial import perturbation
from models_ml.training.objectives import Batch
from models_ml.training.settings import Settings
from models_ml.training.step import backpropagate
from tests.encoders import tiny

pytestmark = pytest.mark.once
TEXTS = tiny.random_texts(40)


@pytest.fixture(params=[tiny.bilstm, tiny.transformer, tiny.cross_encoder])
def network(request, tmp_path):
    return load_network(request.param(tmp_path))


def test_padding_and_batching_change_no_output(network):
    rows = network.tokenizer.encode(TEXTS)
    alone = torch.cat([network.infer([row]) for row in rows])
    padded = network(*map(torch.from_numpy, network.tokenizer.pad(rows)))
    assert len(network.groups(rows)) > 1
    torch.testing.assert_close(padded, alone, atol=1e-5, rtol=0)
    torch.testing.assert_close(network.infer(rows), alone, atol=1e-5, rtol=0)


def test_a_layer_equals_pytorchs_bidirectional_lstm():
    layer, reference = BothWays(3, 4), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    backwards = {f"{name}_reverse": value for name, value in layer.backwards.state_dict().items()}
    reference.load_state_dict(layer.forwards.state_dict() | backwards)
    states = torch.randn(1, 7, 3)
    ours = layer(states, torch.tensor([[1, 1, 1, 1, 1, 0, 0]]))
    torch.testing.assert_close(ours[:, :5], reference(states[:, :5])[0])


def test_the_cross_encoder_joins_a_pair_as_its_tokenizer_would(tmp_path):
    network = load_network(tiny.cross_encoder(tmp_path))
    joined = network.tokenizer.pieces.encode("文本", "一个")
    expected = network.transformer(torch.tensor([joined.ids]), token_type_ids=torch.tensor([joined.type_ids])).logits
    torch.testing.assert_close(network.infer(network.tokenizer.encode_pairs(["文本"], ["一个"])), expected)


def test_a_scaled_perturbation_has_norm_epsilon_for_each_text():
    gradient = torch.tensor([[[3.0, 0], [0, 4]], [[0, 0], [0, 0]]])
    assert perturbation(gradient, None) is gradient
    torch.testing.assert_close(perturbation(gradient, 10), 2 * gradient)


@pytest.mark.parametrize(("mode", "epsilon"), [("raw", None), ("scaled", 0.5)])
def test_adversarial_gradients_equal_a_plain_reference(network, mode, epsilon):
    rows = network.tokenizer.encode(TEXTS[:4])
    ids, mask = map(torch.from_numpy, network.tokenizer.pad(rows))

    def loss(outputs):
        return outputs.sin().sum()

    embeddings = network.token_table()(ids)
    plain = loss(network.from_embeddings(embeddings, ids, mask))
    change = perturbation(torch.autograd.grad(plain, embeddings, retain_graph=True)[0], epsilon)
    both = plain + loss(network.from_embeddings(embeddings + change, ids, mask))
    table = network.token_table().weight
    expected = torch.autograd.grad(both, table)[0]

    backpropagate(network, Batch(rows, loss), Settings(adversarial=mode, epsilon=0.5, precision="float32"))
    torch.testing.assert_close(table.grad, expected, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]'),
        ("1_Pooling/config.json", '{"pooling_mode_max_tokens": true, "pooling_mode_mean_tokens": false}'),
        ("1_Pooling/config.json", '{"pooling_mode": "lasttoken"}'),
    ],
)
def test_a_model_with_steps_that_are_not_run_is_refused(tmp_path, name, content):
    (tiny.transformer(tmp_path) / "1_Pooling").mkdir()
    (tmp_path / name).write_text(content)
    with pytest.raises(ModelError, match="not supported"):
        load_network(tmp_path)
