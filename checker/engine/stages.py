"""The evidence for rewording, stage by stage. Checking and fitting both go through here."""

from dataclasses import dataclass, field

import numpy as np

from checker.engine import links, passages
from checker.engine.blocks import Block
from checker.engine.findings import Overlap
from checker.engine.links import Floats
from checker.engine.meaning import Meaning
from checker.engine.passages import Candidate
from checker.engine.prose import Prose

GATE = 0.06  # A link that is less likely than this on cheap evidence is dropped,
CERTAIN = 0.98  # and one that is likelier than this needs no encoder.
LINK = 0.35  # Links from this probability on are chained into passages.


@dataclass
class Study:
    """Some blocks of a document, and what is known of them so far. Call the methods in order."""

    document: Prose
    blocks: list[Block]
    candidates: list[Candidate] = field(default_factory=list)

    def compare(self) -> dict[str, Floats]:
        """The cheap evidence on every link."""
        self.links, self.evidence = links.compare(self.document, self.blocks)
        return self.evidence

    def read(self, gate: Floats, meaning: Meaning) -> dict[str, Floats]:
        """The evidence on the links that pass the gate, with the encoder's on the doubtful ones."""
        found, self.passed = self.links, np.flatnonzero(gate >= GATE)
        doubtful = self.passed[gate[self.passed] < CERTAIN]
        likeness = (gate >= CERTAIN).astype(np.float32)
        likeness[doubtful] = meaning.likeness(
            [self.document.sentence(row) for row in found.row[doubtful]],
            [self.blocks[found.block[link]].excerpt.sentence(found.column[link]) for link in doubtful],
            self.evidence["foreign"][doubtful] > 0,
        )
        self.evidence |= found.surroundings("gate", gate) | found.surroundings("encoder", likeness)
        return {name: values[self.passed] for name, values in self.evidence.items()}

    def chain(self, chances: Floats) -> dict[str, Floats]:
        """The evidence on each candidate passage. `chances` are for the links that `read` described."""
        self.evidence["chance"] = np.zeros(len(self.links), np.float32)
        self.evidence["chance"][self.passed] = chances
        self.candidates = list(passages.chain(self.document, self.blocks, self.links, self.evidence["chance"], LINK))
        rows = [passages.describe(self.document, candidate, self.links, self.evidence) for candidate in self.candidates]
        return {name: np.array([row[name] for row in rows], np.float32) for name in (rows[0] if rows else ())}

    def overlaps(self, confidences: Floats) -> list[Overlap]:
        """The candidates in their sources' own offsets."""
        return [
            Overlap(
                *each.span,
                each.block.source,
                *(each.block.excerpt.offset + at for at in each.source_span),
                kind="paraphrase",
                confidence=confidence,
            )
            for each, confidence in zip(self.candidates, confidences.tolist(), strict=True)
        ]
