"""How alike two texts are."""

from dataclasses import asdict, dataclass, field, replace

from checker.matching.served import Lineup, StageFailed, Unavailable, in_time
from files.errors import UserError, gettext_noop

MOST_CHARACTERS = 10_000

BLANK = gettext_noop("A text is empty.")
TOO_LONG = gettext_noop("A text may have at most %(limit)s characters here. For longer ones, compare two documents.")
LOADING = gettext_noop("The language model is still loading. Try again in a moment.")
NO_MODEL = gettext_noop("The language model is not available. Tell an administrator; the Status page gives the cause.")
SHORTENED = gettext_noop(
    "A text is longer than the model reads, so only its beginning and its end were compared. "
    "To compare all of it, compare two documents."
)
NO_PROBABILITY = gettext_noop("The probability could not be worked out, so only the encoder's figures are given.")


@dataclass(frozen=True)
class Comparison:
    score: float
    cosine: float
    euclidean: float
    manhattan: float
    model: str
    probability: float | None = None
    notices: list[str] = field(default_factory=list)
    """Messages to translate."""


def require_text(text: str, limit: int = MOST_CHARACTERS) -> None:
    if len(text) > limit:
        raise UserError(TOO_LONG, limit=limit)
    if not text.strip():
        raise UserError(BLANK)


def compare_texts(text_a: str, text_b: str, *, with_probability: bool = False) -> Comparison:
    """The figures that `score_pairs` gives and, if asked, the fusion's probability that they mean the same."""
    require_text(text_a)
    require_text(text_b)
    lineup, texts = Lineup.current(), [text.encode(errors="replace").decode() for text in (text_a, text_b)]
    try:
        # No stage before this one could answer, so it is given time for a model's first export.
        comparison = in_time(lambda: _compare(lineup, texts), patience=6)
    except StageFailed as failure:
        raise Unavailable(LOADING if failure.timed_out else NO_MODEL) from failure
    if not with_probability:
        return comparison
    try:
        return replace(comparison, probability=in_time(lambda: _probability(lineup, texts)))
    except StageFailed:
        return replace(comparison, notices=[*comparison.notices, NO_PROBABILITY])


def _compare(lineup: Lineup, texts: list[str]) -> Comparison:
    from models_ml.distances import similarity

    encoder = lineup.encoder()
    first, second = encoder.encode(texts)
    shortened = max(map(len, encoder.tokenizer.bare(texts))) > encoder.tokenizer.room
    notices = [SHORTENED] if shortened else []
    return Comparison(**asdict(similarity(first, second)), model=lineup.encoder_copy.label, notices=notices)


def _probability(lineup: Lineup, texts: list[str]) -> float:
    from models_ml.matchers.fusion import Fused

    reranker = lineup.reranker()
    fused = Fused(lineup.fusion(), lineup.encoder().encode, reranker.score if reranker else None)
    return round(float(fused.compare(texts[:1], texts[1:])[0]), 4)
