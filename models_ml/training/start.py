"""The network that a run starts from."""

from collections.abc import Sequence
from dataclasses import replace

from torch import nn

from models_ml.card import BERT, BILSTM, CROSS_ENCODER, ModelCard, read_card
from models_ml.encoders.hub import model_folder
from models_ml.errors import InputError
from models_ml.networks import BertEncoder, BiLstmEncoder, CrossEncoder, Network
from models_ml.tokens import SPECIAL_WORDS, WordTokenizer
from models_ml.training.settings import Settings

BILSTM_TOKENS, BILSTM_DROPOUT = 64, 0.3


def is_adapting(settings: Settings) -> bool:
    """Whether the run continues a model of the same kind that was trained here."""
    card = read_card(model_folder(settings.start)) if settings.start else None
    return bool(card and card.training and card.kind == settings.kind)


def starting_network(settings: Settings, texts: Sequence[str]) -> Network:
    """`texts` are the training texts, from which a BiLSTM takes its vocabulary."""
    network = _saved(settings.start, settings, texts) if settings.start else _new_bilstm(settings, texts)
    if settings.projection and settings.projection != network.dimension:
        if not isinstance(network, BertEncoder) or network.card.network:
            raise InputError(f"{settings.start} gives {network.dimension} dimensions, which cannot be changed now.")
        network.project_to(settings.projection)
    if settings.dropout is not None:
        for module in network.modules():
            if isinstance(module, nn.Dropout):
                module.p = settings.dropout
    if settings.kind != BILSTM:
        # Most of a multilingual model's weights are in this table, and few of its rows occur in any one data set.
        network.token_table().requires_grad_(settings.train_embeddings)
    return network


def _new_bilstm(settings: Settings, texts: Sequence[str]) -> BiLstmEncoder:
    sizes = {name: getattr(settings, name) for name in ("embedding", "hidden", "layers", "projection")}
    card = ModelCard(BILSTM, settings.max_tokens or BILSTM_TOKENS, pooling="attention")
    tokenizer = WordTokenizer(SPECIAL_WORDS, (), card.max_tokens).learn(texts, settings.dictionary)
    return BiLstmEncoder(tokenizer, replace(card, network={**sizes, "dropout": BILSTM_DROPOUT}))


def _saved(name: str, settings: Settings, texts: Sequence[str]) -> Network:
    folder = model_folder(name)
    saved = read_card(folder)
    if saved.kind != settings.kind and (saved.kind, settings.kind) != (BERT, CROSS_ENCODER):
        raise InputError(f"{name} is a {saved.kind} model, so a {settings.kind} model cannot start from it.")
    card = replace(saved, kind=settings.kind, fold_case=True, max_tokens=settings.max_tokens or saved.max_tokens)
    if card.kind == BILSTM:
        bilstm = BiLstmEncoder.load(folder, card)
        bilstm.grow(bilstm.tokenizer.learn(texts, settings.dictionary))
        return bilstm
    network = BertEncoder(folder, card) if card.kind == BERT else CrossEncoder(folder, replace(card, network={}))
    positions = getattr(network.transformer.config, "max_position_embeddings", card.max_tokens)
    if card.max_tokens > positions:
        raise InputError(f"{name} has only {positions} positions. Lower --max-tokens.")
    return network
