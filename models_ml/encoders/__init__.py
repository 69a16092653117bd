"""Text to vectors. Importing this package loads no heavy library."""

from models_ml.encoders.base import DEFAULT_MODEL, Encoder, ModelError
from models_ml.encoders.loading import choose_device, load_encoder, load_reranker, prepare

__all__ = ["DEFAULT_MODEL", "Encoder", "ModelError", "choose_device", "load_encoder", "load_reranker", "prepare"]
