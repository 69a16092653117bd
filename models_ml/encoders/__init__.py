"""Text to vectors. Importing this package loads no heavy library."""

from models_ml.encoders.base import DEFAULT_MODEL, Encoder, ModelError
from models_ml.encoders.loading import load_encoder, prepare

__all__ = ["DEFAULT_MODEL", "Encoder", "ModelError", "load_encoder", "prepare"]
