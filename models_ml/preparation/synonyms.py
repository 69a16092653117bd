"""More similar pairs, by swapping one word for a synonym."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from models_ml.errors import InputError
from models_ml.pairs import Pair
from models_ml.text import cut, identity
from models_ml.textfiles import read_text

Synonyms = Mapping[str, Sequence[str]]

# In the Cilin thesaurus a line's code ends in = for synonyms, # for words that are only related, and @ for a lone word.
CILIN_CODE = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d\d([=#@])")


def read_synonyms(path: Path) -> Synonyms:
    """Each line lists words that can stand for one another."""
    synonyms: defaultdict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        code = CILIN_CODE.match(line)
        words = re.findall(r'[^\s,，;；、"]+', line[code.end() :] if code else line)
        if code and code[1] != "=":
            continue
        if len(words) == 1:
            raise InputError(f"{path}, line {number}: a line needs two or more words that mean the same.")
        for word in words:
            synonyms[word] += [other for other in words if other != word]
    return dict(synonyms)


def widen(positives: Sequence[Pair], synonyms: Synonyms, chance: random.Random) -> list[Pair]:
    """At most one new pair for each: its first text, and its second with one word swapped."""
    dictionary = tuple(word for word in synonyms if len(word) > 1)
    widened = []
    for pair in positives:
        words = cut(pair.b, dictionary)
        if places := [place for place, word in enumerate(words) if synonyms.get(word)]:
            place = chance.choice(places)
            words[place] = chance.choice(synonyms[words[place]])
            if identity(text := "".join(words)) != identity(pair.a):
                widened.append(Pair(pair.a, text, pair.label))
    return widened
