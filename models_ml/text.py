"""The text steps that every model shares, in training and in service."""

import html
import re
import unicodedata
import warnings
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")

# Particles only: negations and degree words change the meaning.
STOP_WORDS = frozenset("的了吗呢")
HEAD_SHARE = 0.7

# An attribute must have a value, so that "a<b and c>d" and <论语> stay as they are.
TAG = re.compile(r"""</?([a-z][a-z0-9:]*)(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>""", re.I)
INLINE_TAGS = frozenset({"a", "b", "em", "font", "i", "mark", "span", "strong", "sub", "sup", "u"})
# ASCII only, because Chinese text follows an address without a space.
URL = re.compile(r"(?:(?:https?|ftp)://|\bwww\.)[!#-;=?-~]+", re.I | re.ASCII)
MEANINGFUL = re.compile(r"[^\W_]+|(?<=\d)[.:/*-](?=\d)|[+#%=]")


def clean(text: str, *, fold_case: bool = True) -> str:
    """Strip HTML tags and URLs, fold full-width forms and case, and collapse whitespace.

    A text that is nothing but tags or URLs keeps them, so that two different addresses do not become equal.
    """
    bare = TAG.sub(lambda tag: "" if tag[1].lower() in INLINE_TAGS else " ", text)
    bare = URL.sub(" ", html.unescape(bare))
    folded = unicodedata.normalize("NFKC", bare if bare.strip() else text)
    return " ".join((folded.casefold() if fold_case else folded).split())


def identity(text: str) -> str:
    """A key that two spellings of one text share, whatever their spacing, punctuation, width and case."""
    return "".join(MEANINGFUL.findall(clean(text))) or text


def cut(text: str, dictionary: tuple[str, ...] = ()) -> list[str]:
    """jieba's pieces of the text, which join to give it back. `dictionary` lists words to keep whole."""
    return list(_segmenter(dictionary).cut(text))


def segment(text: str, dictionary: tuple[str, ...] = ()) -> list[str]:
    """The words of the cleaned text, without punctuation and stop words."""
    words = cut(clean(text), dictionary)
    return [word for word in words if word not in STOP_WORDS and any(map(str.isalnum, word))]


def head_and_tail(tokens: list[T], limit: int) -> list[T]:
    """At most `limit` tokens: 70% of them from the start and the rest from the end."""
    if len(tokens) <= limit:
        return tokens
    head = round(limit * HEAD_SHARE)
    return tokens[:head] + tokens[len(tokens) - (limit - head) :]


@lru_cache(maxsize=4)
def _segmenter(dictionary: tuple[str, ...]) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba's import warns about its own escapes and pkg_resources.
        import jieba

    segmenter = jieba.Tokenizer()
    # `initialize` would load a cache from the shared temporary folder, which any local user can write.
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    for word in dictionary:
        segmenter.add_word(clean(word))
    return segmenter
