from hypothesis import given, settings
from hypothesis import strategies as st

from checker.engine.intervals import subtract, union

spans = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)).map(lambda pair: tuple(sorted(pair))), max_size=8)


def offsets(some):
    return [offset for start, end in some for offset in range(start, end)]


@given(spans, spans)
@settings(derandomize=True, deadline=None)
def test_spans_behave_as_sets_of_offsets(first, second):
    assert offsets(union(first)) == sorted(set(offsets(first)))
    assert offsets(subtract(first, second)) == sorted(set(offsets(first)) - set(offsets(second)))
