from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from checker.models import Batch, Check
from checker.overview.pairs import Pair, documents_of, groups_of, ranked_pairs, shares_of
from checker.overview.pictures import draw, histogram
from checker.permissions import get_batch
from files.web import Request, page_of, query_of

LEAST_PERCENT = ("5", "10", "20", "30", "50", "80")
USUAL_LEAST = "10"
SHOWN_GROUPS = 9


@require_safe
def batch_overview(request: Request, pk: int) -> HttpResponse:
    batch = get_batch(request.user, pk)
    rows = list(batch.checks.values_list("state", Coalesce("reviewed_ratio", "ratio"), "corpus_ratio", "batch_ratio"))
    done = [figures for state, *figures in rows if state == Check.State.DONE]
    unfinished = sum(state in Check.UNFINISHED for state, *_ in rows)
    context = {
        "batch": batch,
        "total": len(rows),
        "done": len(done),
        "unfinished": unfinished,
        "ended": len(rows) - unfinished,
        "unchecked": len(rows) - unfinished - len(done),
    }
    # Half a cross-check would show one direction of a pair as 0%.
    if done and not unfinished:
        context["overall"] = histogram(ratio for ratio, _, _ in done)
        if batch.cross:
            context["within"] = histogram(ratio for _, _, ratio in done)
            context["with_corpus"] = batch.checks.values_list("libraries", flat=True)[0]
            context |= _sharing(request, batch)
    return render(request, "overview/batch.html", context)


def _sharing(request: Request, batch: Batch) -> dict[str, Any]:
    documents = documents_of(batch)
    shares, complete = shares_of(batch, documents)
    pairs = ranked_pairs(shares, documents)
    least = least if (least := request.GET.get("least")) in LEAST_PERCENT else USUAL_LEAST
    groups = groups_of(pairs, int(least) / 100)
    number_of = {document: number for number, group in enumerate(groups, 1) for document in group}
    within: dict[int, list[Pair]] = defaultdict(list)
    for pair in pairs:
        if (number := number_of.get(pair.first)) and number == number_of.get(pair.second):
            within[number].append(pair)
    group_page = Paginator(list(enumerate(groups, 1)), SHOWN_GROUPS).get_page(request.GET.get("groups"))
    chosen = next((number for number in within if str(number) == request.GET.get("group")), None)
    listed = within[chosen] if chosen else pairs
    if query := query_of(request).casefold():
        named = {pk for pk, each in documents.items() if query in f"{each.author} {each.name}".casefold()}
        listed = [pair for pair in listed if pair.first in named or pair.second in named]
    page = page_of(request, listed)
    return {
        "partial": not complete,
        "least": least,
        "leasts": LEAST_PERCENT,
        "pair_count": len(pairs),
        "grouped": len(number_of),
        "group_page": group_page,
        "groups": [
            (number, len(group), within[number][0].share, draw([documents[pk] for pk in group], within[number]))
            for number, group in group_page
        ],
        "chosen": chosen,
        "page": page,
        "pairs": [(pair, documents[pair.first], documents[pair.second]) for pair in page],
    }
