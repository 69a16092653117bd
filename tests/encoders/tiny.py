"""Small models with random weights, saved as real ones are."""

import random

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from models_ml.card import BILSTM, ModelCard
from models_ml.distances import unit
from models_ml.encoders import samples
from models_ml.networks import BiLstmEncoder, load_network
from models_ml.tokens import SPECIAL_WORDS, WordTokenizer
from tests import helpers

CHARACTERS = sorted(set("".join([*samples.CALIBRATION, *samples.PROBES, *helpers.SOURCES.values()])) - {" "})
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def random_texts(count, longest=60, seed=0):
    chance = random.Random(seed)
    return ["".join(chance.choices(CHARACTERS, k=chance.randint(0, longest))) for _ in range(count)]


def transformer(folder, kind="Bert", head="Model", seed=0, **config):
    pieces = Tokenizer(
        models.WordLevel({t: n for n, t in enumerate(["[CLS]", "[PAD]", "[SEP]", "[UNK]", *CHARACTERS])}, "[UNK]")
    )
    pieces.pre_tokenizer = pre_tokenizers.Split("", "isolated")
    pair = "[CLS] $A [SEP] $B:1 [SEP]:1" if kind == "Bert" else "[CLS] $A [SEP] [SEP] $B [SEP]"
    pieces.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", pair, [("[CLS]", 0), ("[SEP]", 2)])
    torch.manual_seed(seed)
    settings = {**SIZES, "vocab_size": pieces.get_vocab_size(), "pad_token_id": 1, "initializer_range": 0.1} | config
    getattr(transformers, kind + head)(getattr(transformers, f"{kind}Config")(**settings)).save_pretrained(folder)
    pieces.save(str(folder / "tokenizer.json"))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 64}')
    return folder


def cross_encoder(folder, kind="Bert"):
    return transformer(folder, kind, "ForSequenceClassification", num_labels=1)


def bilstm(folder):
    torch.manual_seed(0)
    card = ModelCard(BILSTM, 64, True, "attention", {"embedding": 32, "hidden": 32, "layers": 2, "dropout": 0.3})
    BiLstmEncoder(WordTokenizer([*SPECIAL_WORDS, *CHARACTERS], [], 64), card).save(folder)
    return folder


def original_vectors(folder, texts):
    """What training computes."""
    network = load_network(folder)
    return unit(np.asarray(network.infer(network.tokenizer.encode(texts))))
