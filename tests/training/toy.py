"""A task that small networks learn in a few steps, and that shared characters give no help with."""

import io
import json
import random

from django.core.management import call_command

from models_ml.pairs import Pair, write_pairs
from tests.encoders import tiny

WORDS = [character for character in tiny.CHARACTERS if "一" <= character <= "鿿" and character not in "的了吗呢"]
TOPICS = 3
SMALL_BILSTM = "--kind bilstm --embedding 16 --hidden 16 --layers 2"


def text(chance, topic, side):
    start = 8 * topic + 4 * side
    return " ".join(chance.choices(WORDS[start : start + 4], k=chance.randint(3, 7)))


def pairs(count, seed=0):
    """Similar texts are on one topic but have no word in common."""
    chance, made = random.Random(seed), []
    for number in range(count):
        topic = chance.randrange(TOPICS)
        other = topic if number % 2 else (topic + chance.randrange(1, TOPICS)) % TOPICS
        made.append(Pair(text(chance, topic, 0), text(chance, other, 1), float(number % 2)))
    return made


def pair_file(path, count, seed=0):
    write_pairs(path, pairs(count, seed))
    return path


def run(command, *arguments):
    """Strings are split into options; paths stay whole. Returns the JSON lines printed."""
    words = [word for part in arguments for word in (part.split() if isinstance(part, str) else [str(part)])]
    call_command(command, *words, stdout=(printed := io.StringIO()))
    return [json.loads(line) for line in printed.getvalue().splitlines() if line.startswith("{")]
