"""The BERT dual encoder: any Hugging Face encoder, pooled, with an optional projection."""

from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from models_ml.card import ModelCard
from models_ml.encoders.base import ModelError
from models_ml.networks.pretrained import Pretrained

PROJECTION = "projection.safetensors"


class BertEncoder(Pretrained):
    def __init__(self, folder: Path, card: ModelCard) -> None:
        super().__init__(folder, card, "AutoModel")
        self.dimension = self.transformer.config.hidden_size
        self.projection: nn.Module = nn.Identity()
        if card.network.get("projection"):
            self.project_to(card.network["projection"])
            try:
                self.projection.load_state_dict(load_file(folder / PROJECTION))
            except (OSError, RuntimeError, SafetensorError) as error:
                raise ModelError(f"{folder / PROJECTION} is missing or damaged.") from error

    def project_to(self, dimension: int) -> None:
        """Add a new projection. It starts orthogonal, which nearly keeps the pretrained cosines."""
        projection = nn.Linear(self.transformer.config.hidden_size, dimension)
        nn.init.orthogonal_(projection.weight)
        nn.init.zeros_(projection.bias)
        self.projection, self.dimension = projection, dimension
        self.card = replace(self.card, network={"projection": dimension})

    def from_embeddings(self, embeddings: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.transformer(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state
        weights = mask.unsqueeze(2).float()
        pooled = states[:, 0] if self.card.pooling == "cls" else (states * weights).sum(1) / weights.sum(1)
        vectors: Tensor = self.projection(pooled)
        return vectors

    def save_weights(self, folder: Path) -> None:
        super().save_weights(folder)
        if isinstance(self.projection, nn.Linear):
            save_file(self.projection.state_dict(), folder / PROJECTION)
