"""The PyTorch networks, shared by training, export and service. Importing this package loads PyTorch."""

from pathlib import Path

from models_ml.card import BILSTM, CROSS_ENCODER, read_card
from models_ml.encoders.hub import model_folder
from models_ml.networks.base import Network
from models_ml.networks.bert import BertEncoder
from models_ml.networks.bilstm import BiLstmEncoder
from models_ml.networks.cross import CrossEncoder

__all__ = ["BertEncoder", "BiLstmEncoder", "CrossEncoder", "Network", "load_network"]


def load_network(name_or_folder: str | Path) -> Network:
    """The saved network, on the CPU and in evaluation mode."""
    folder = model_folder(name_or_folder)
    card = read_card(folder)
    if card.kind == BILSTM:
        return BiLstmEncoder.load(folder, card).eval()
    return (CrossEncoder if card.kind == CROSS_ENCODER else BertEncoder)(folder, card).eval()
