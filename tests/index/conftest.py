from itertools import count

import pytest
from django.conf import settings

from checker.engine.findings import Entry
from checker.engine.index import Index


@pytest.fixture
def make_index(tmp_path):
    """An index of these texts, numbered from 0, in library 0."""
    folders = (tmp_path / f"index-{number}" for number in count())

    def make(texts=()):
        index = Index(next(folders), settings.MODEL_CACHE)
        if texts:
            index.update([Entry(number, 0, text) for number, text in enumerate(texts)], [], "first")
        return index

    return make


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr("checker.engine.index.segment.MOST_CHARACTERS", 2000)
