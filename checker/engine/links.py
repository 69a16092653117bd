"""Compare every sentence of a block with every other, and describe the likeliest pairs: the links.

A link's evidence is how alike its two sentences are, how far they stand out from their rivals on the same subject,
and whether their neighbours are alike too. None of it depends on what else the corpus holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from checker.engine import terms
from checker.engine.blocks import Block
from checker.engine.index.profiles import cosines
from checker.engine.prose import Prose, distinct

Floats = NDArray[np.float32]
Numbers = NDArray[np.intp]
Steps = Sequence[tuple[int, int]]  # (sentences on in the document, sentences on in the source)

MEASURES = ("stem", "word", "phrase", "own_stem", "own_word", "held", "given", "gloss", "blend")
PAD = 4
_NEXT = ((1, 0), (1, 1), (1, 2), (0, 1), (2, 1))
_BEYOND = ((2, 2), (2, 3), (3, 2), (3, 3))
_BEFORE, _EARLIER = ([(-down, -across) for down, across in steps] for steps in (_NEXT, _BEYOND))
_AROUND = [(down, across) for down in (-1, 1) for across in range(-PAD, PAD + 1) if across]
_AROUND_SOURCE = [(down, across) for across, down in _AROUND]


@dataclass(frozen=True)
class Links:
    """One item per link, ordered by block. All the blocks' padded grids lie end to end, `cells` places in all."""

    block: Numbers
    row: Numbers  # The sentence of the document.
    column: Numbers  # The sentence of the block's excerpt.
    cell: Numbers
    width: Numbers
    cells: int

    def __len__(self) -> int:
        return len(self.cell)

    def best(self, grid: Floats, steps: Steps) -> Floats:
        """For each link, the greatest value at these steps from it. The grid's first axis is the cell."""
        return np.asarray(np.max([grid[self.cell + down * self.width + across] for down, across in steps], axis=0))

    def surroundings(self, name: str, values: Floats) -> dict[str, Floats]:
        """A value that only the links have, and the same for the links beside each."""
        grid = np.zeros(self.cells, np.float32)
        grid[self.cell] = values
        return {name: values} | _context(self, grid[:, None], [name])


def compare(document: Prose, blocks: list[Block]) -> tuple[Links, dict[str, Floats]]:
    """The blocks' links and their cheap evidence."""
    grids, places, own, cells = [], [], [], 0
    for number, block in enumerate(blocks):
        count = len(block.excerpt.sentences)
        grid, covers = _measure(document, block)
        down, across = _choose(grid[..., -1])
        own.append(_describe(document, block, grid, covers, down, across))
        padded = np.zeros((grid.shape[0] + 2 * PAD, count + 2 * PAD, len(MEASURES)), np.float32)
        padded[PAD:-PAD, PAD:-PAD] = grid
        grids.append(padded.reshape(-1, len(MEASURES)))
        width = np.full(len(down), count + 2 * PAD)
        cell = cells + (down + PAD) * width + across + PAD
        places.append((np.full(len(down), number), block.first + down, across, cell, width))
        cells += len(grids[-1])

    links = Links(*map(np.concatenate, zip(*places, strict=True)), cells)  # type: ignore[call-arg]
    evidence = {name: np.concatenate([described[name] for described in own]) for name in own[0]}
    grid = np.concatenate(grids)
    evidence |= dict(zip(MEASURES, grid[links.cell].T, strict=True)) | _context(links, grid, MEASURES)
    return links, evidence | _contrasts(evidence) | _order(document, blocks, links)


def _measure(document: Prose, block: Block) -> tuple[Floats, Floats]:
    """The grid (row, column, measure), and (4, row, column): each side's share in three sentences of the other."""
    ours, theirs, found = _shared_terms(document, block)
    weights, levels = terms.weigh(found, document.rarities), terms.level(found)
    stem, word, phrase = (weights * (levels == level) for level in terms.LEVELS)
    # A term that recurs on either side names the subject. One that occurs once on each ties two sentences together.
    own = 1 / np.sqrt(ours.sum(axis=0) * theirs.sum(axis=0) ** 2)
    shared = (ours * np.array([stem, word, phrase, stem * own, word * own])[:, None]) @ theirs.T
    our_totals = document.bags.totals[:, block.first : block.stop, None]
    their_totals = block.excerpt.bags.totals[:, None]
    alike = shared / np.sqrt(our_totals * their_totals)[[0, 1, 2, 0, 1]]
    held, given = ((shared[:2] / totals[:2]).mean(axis=0) for totals in (our_totals, their_totals))
    rows, columns = np.indices(held.shape).reshape(2, -1)
    gloss = cosines(document.glosses, rows + block.first, block.excerpt.glosses, columns).reshape(held.shape)
    blend = (alike[0] + alike[1] + 2 * gloss) / 4

    levelled = np.array([stem, word])[:, None]
    covers = [
        ((ours * levelled) @ _widen(theirs).T) / our_totals[:2],
        ((_widen(ours) * levelled) @ theirs.T) / their_totals[:2],
    ]
    return np.stack([*alike, held, given, gloss, blend], axis=-1), np.concatenate(covers)


def _shared_terms(document: Prose, block: Block) -> tuple[Floats, Floats, terms.Terms]:
    """Which sentences of each side hold each of the terms that both sides have."""
    first, stop = document.bags.sentences.searchsorted([block.first, block.stop])
    rows, our_terms = document.bags.sentences[first:stop] - block.first, document.bags.found[first:stop]
    columns, their_terms = block.excerpt.bags.sentences, block.excerpt.bags.found
    both = np.sort(np.concatenate([distinct(our_terms), distinct(their_terms)]))
    found = both[1:][both[1:] == both[:-1]]
    maybe = np.zeros(1 << 16, np.bool_)  # Spares most terms the binary search.
    maybe[found >> 16] = True

    def table(sentences: NDArray[np.int64], held: terms.Terms, count: int) -> Floats:
        likely = np.flatnonzero(maybe.take(held >> 16))
        places = found.searchsorted(held[likely])
        real = found.take(places, mode="clip") == held[likely]
        holds = np.zeros((count, len(found)), np.float32)
        holds[sentences[likely[real]], places[real]] = 1
        return holds

    return (
        table(rows, our_terms, block.stop - block.first),
        table(columns, their_terms, len(block.excerpt.sentences)),
        found,
    )


def _widen(holds: Floats) -> Floats:
    wide = holds.copy()
    wide[1:] += holds[:-1]
    wide[:-1] += holds[1:]
    return np.minimum(wide, 1)


def _choose(blend: Floats) -> tuple[Numbers, Numbers]:
    """Each row's best cell, alone and with its diagonal's support, and the best cells of the columns near those."""
    supported = blend.copy()
    supported[1:, 1:] += blend[:-1, :-1] / 2
    supported[:-1, :-1] += blend[1:, 1:] / 2
    chosen, rows = np.zeros(blend.shape, np.bool_), np.arange(len(blend))
    chosen[rows, blend.argmax(axis=1)] = chosen[rows, supported.argmax(axis=1)] = True
    near = chosen.copy()
    for step in (1, 2):
        near[:, step:] |= chosen[:, :-step]
        near[:, :-step] |= chosen[:, step:]
    down, across = np.nonzero(chosen | (near & (blend == blend.max(axis=0))))
    return down, across


def _describe(
    document: Prose, block: Block, grid: Floats, covers: Floats, down: Numbers, across: Numbers
) -> dict[str, Floats]:
    """What can only be seen in a link's own block: its rivals and its sentences."""
    blend, each = grid[..., -1], np.arange(len(down))
    rivals, back = blend[down], blend.T[across]
    rivals[each, across] = back[each, down] = 0
    row_best = np.zeros(len(blend) + 4, np.float32)
    row_best[2:-2] = blend.max(axis=1)
    before, after = row_best[down + 1], row_best[down + 3]
    far = np.abs(np.arange(blend.shape[1]) - across[:, None]) > 2
    our_han, their_han = document.sentence_han[block.first + down], block.excerpt.sentence_han[across]
    return dict(zip(("held_stem", "held_word", "given_stem", "given_word"), covers[:, down, across], strict=True)) | {
        "rival": rivals.max(axis=1),
        "rival_back": back.max(axis=1),
        "rival_far": (rivals * far).max(axis=1),
        "subject": (rivals * far).sum(axis=1) / np.maximum(far.sum(axis=1), 1),
        "beside_more": np.maximum(before, after),
        "beside_less": np.minimum(before, after),
        "nearby": (before + after + row_best[down] + row_best[down + 4]) / 4,
        "size": document.sentence_sizes[block.first + down].astype(np.float32),
        "source_size": block.excerpt.sentence_sizes[across].astype(np.float32),
        "weight": np.minimum(document.bags.totals[1, block.first + down], block.excerpt.bags.totals[1, across]),
        "chinese": (our_han + their_han > 1).astype(np.float32),
        "foreign": (np.abs(our_han - their_han) > 0.5).astype(np.float32),
    }


def _context(links: Links, grid: Floats, names: Sequence[str]) -> dict[str, Floats]:
    """The support from either side of a link, as the greater and the lesser, since a passage has two edges."""
    before, after = links.best(grid, _BEFORE), links.best(grid, _NEXT)
    views = {
        "more": np.maximum(before, after),
        "less": np.minimum(before, after),
        "diagonal": (links.best(grid, [(-1, -1)]) + links.best(grid, [(1, 1)])) / 2,
        "further": np.maximum(links.best(grid, _EARLIER), links.best(grid, _BEYOND)),
        "around": np.maximum(links.best(grid, _AROUND), links.best(grid, _AROUND_SOURCE)),
    }
    return {f"{name}_{view}": values[:, at] for view, values in views.items() for at, name in enumerate(names)}


def _contrasts(evidence: dict[str, Floats]) -> dict[str, Floats]:
    """Differences and ratios, which trees are slow to work out for themselves."""
    blend, size, source_size = evidence["blend"], evidence["size"], evidence["source_size"]
    return {
        "lead": blend - evidence["rival"],
        "lead_back": blend - evidence["rival_back"],
        "lead_far": blend - evidence["rival_far"],
        "lead_subject": blend - evidence["subject"],
        "lead_together": blend + evidence["blend_more"] - 2 * evidence["subject"],
        "balance": np.minimum(size, source_size) / np.maximum(size, source_size),
        "own_weight": evidence["own_word"] * evidence["weight"],
    }


def _order(document: Prose, blocks: list[Block], links: Links) -> dict[str, Floats]:
    """How much of the two sentences comes in the same order."""
    ours = [document.normal.text[first:last] for first, last in document.sentence_letters[links.row].tolist()]
    excerpts = [blocks[number].excerpt for number in links.block.tolist()]
    theirs = [
        excerpt.normal.text[slice(*excerpt.sentence_letters[column])]
        for excerpt, column in zip(excerpts, links.column.tolist(), strict=True)
    ]
    common = cpdist(ours, theirs, scorer=LCSseq.similarity, dtype=np.float32)
    lengths = np.array([list(map(len, ours)), list(map(len, theirs))], np.float32)
    return {"order": 2 * common / lengths.sum(axis=0)}
