"""The matching service's part of the API."""

from dataclasses import asdict
from typing import Annotated, Any

from django.utils.translation import gettext
from ninja import Field, Router, Schema, Status

from checker.matching import feedback, search, similarity
from checker.matching.search import Stage
from files.web import Request

router = Router(tags=["matching"])

Text = Annotated[str, Field(min_length=1, max_length=similarity.MOST_CHARACTERS)]
Query = Annotated[str, Field(min_length=1, max_length=search.MOST_CHARACTERS)]


class TextPair(Schema):
    text_a: Text
    text_b: Text


class SimilarityRequest(TextPair):
    with_probability: bool = Field(False, description="Also give the probability that the texts mean the same.")


class Similarity(Schema):
    score: float = Field(description="(cosine + 1) / 2")
    cosine: float
    euclidean: float
    manhattan: float
    probability: float | None = Field(None, description="Only if it was asked for.")
    notices: list[str] = Field([], description="Only if there are any.")


class SearchRequest(Schema):
    query: Query
    k: int = Field(10, ge=1, le=search.MOST_RESULTS)


class SearchReply(Schema):
    results: list[search.Found]
    stage: Stage = Field(description="The stage whose order the results are in.")
    failed: Stage | None = Field(description="The stage that failed or timed out, if any did.")
    cached: bool
    notices: list[str]


class PairMark(TextPair):
    similar: bool


class ResultMark(Schema):
    query: Query
    source: int
    start: int
    end: int
    right: bool


@router.post("/similarity", response=Similarity, exclude_defaults=True, summary="Compare two texts")
def compare_texts(request: Request, body: SimilarityRequest) -> dict[str, Any]:
    return _translated(similarity.compare_texts(**body.dict()))


@router.post("/similarity/feedback", response={204: None}, summary="Say whether two texts mean the same")
def mark_pair(request: Request, body: PairMark) -> Status[None]:
    """The texts are kept, for training the site's models."""
    feedback.mark_pair(user=request.user, **body.dict())
    return Status(204, None)


@router.post("/libraries/{int:library}/search", response=SearchReply, summary="Find a query's best matches")
def search_library(request: Request, library: int, body: SearchRequest) -> dict[str, Any]:
    """Needs the right to read the library, and not only to check against it."""
    return _translated(search.search_library(user=request.user, library=library, **body.dict()))


@router.post("/search/feedback", response={204: None}, summary="Mark a search result right or wrong")
def mark_result(request: Request, body: ResultMark) -> Status[None]:
    """The query and the passage are kept, for training the site's models."""
    feedback.mark_result(user=request.user, **body.dict())
    return Status(204, None)


def _translated(reply: similarity.Comparison | search.Reply) -> dict[str, Any]:
    return asdict(reply) | {"notices": [gettext(notice) for notice in reply.notices]}
