"""The cross-encoder: BERT over the joined pair, giving one logit."""

from pathlib import Path

from torch import Tensor

from models_ml.card import ModelCard
from models_ml.networks.pretrained import Pretrained


class CrossEncoder(Pretrained):
    """Takes the rows of `tokenizer.encode_pairs`. Made from an encoder's folder, it has an untrained head."""

    def __init__(self, folder: Path, card: ModelCard) -> None:
        super().__init__(folder, card, "AutoModelForSequenceClassification", num_labels=1)
        self.dimension = 1

    def from_embeddings(self, embeddings: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        types = {}
        if self.tokenizer.second_type:
            separators = (ids == self.tokenizer.middle[0]).long()
            types["token_type_ids"] = (separators.cumsum(1) > separators).long() * self.tokenizer.second_type
        logits: Tensor = self.transformer(inputs_embeds=embeddings, attention_mask=mask, **types).logits
        return logits
