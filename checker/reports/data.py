"""A report as plain data, for the API."""

from typing import Any

from django.contrib.auth.models import User

from checker.models import Check
from checker.reports import wording
from checker.reports.access import Reader
from checker.reports.edition import Edition, Listing
from checker.reports.evidence import Pairing
from checker.reports.totals import Totals


def report_data(check: Check, user: User) -> dict[str, Any]:
    """The report of a finished check, as this user may see it.

    `ratio` and `matches` are as checked. `reviewed` holds the figures after review, and is None until there is one.
    """
    edition = Reader(user).edition(check)
    result, particulars = edition.result, edition.particulars
    return {
        "number": particulars.number,
        "verification_url": particulars.url,
        "official": edition.official,
        "document": result.name,
        "sha256": particulars.sha256,
        "characters": edition.original.characters,
        **_figures(edition.original),
        "reviewed": _figures(edition.figures) if edition.reviewed else None,
        "text": edition.text,
        "sources": [_source(listing) for listing in edition.listings.values()],
        "matches": [_match(edition, each) for each in edition.original.leads],
        "stock": [_passage(edition, each) for each in edition.stock],
        "template": [list(span) for span in result.template],
        "sections": [
            vars(each.section) | {"characters": each.characters, "ratio": each.ratio} for each in edition.chapters
        ],
        "flags": [vars(flag) for flag in result.reading.flags],
        "decisions": [vars(ruling) for ruling in particulars.history],
        "changes": vars(edition.changes) if edition.changes else None,
        "settings": vars(result.setup),
    }


def _figures(totals: Totals) -> dict[str, Any]:
    return {name: getattr(totals, name) for name in wording.FIGURES} | {"kinds": totals.by_kind}


def _source(listing: Listing) -> dict[str, Any]:
    origin = listing.origin
    return {
        "key": origin.key,
        "number": listing.number,
        "kind": origin.kind,
        "name": origin.name,
        "title": origin.title,
        "author": origin.author,
        "year": origin.year,
        "library": origin.library_name,
        "own": origin.own,
        "withheld": listing.withheld,
        "ratio": listing.original_share,
        "reviewed_ratio": listing.share,
    }


def _passage(edition: Edition, pairing: Pairing) -> dict[str, Any]:
    fields = {name: value for name, value in vars(pairing.passage).items() if name not in ("origin", "others")}
    return fields | {"source": edition.result.origins[pairing.origin].name, "source_key": pairing.origin}


def _match(edition: Edition, lead: Pairing) -> dict[str, Any]:
    def ruled(pairing: Pairing) -> dict[str, Any]:
        ruling = edition.rulings.on(pairing)
        return _passage(edition, pairing) | {"verdict": ruling.verdict if ruling else None}

    return {"number": lead.number, **ruled(lead), "other_sources": [ruled(each) for each in edition.others(lead)]}
