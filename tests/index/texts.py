"""Random text, and ways to disguise it."""

import textwrap

from opencc import OpenCC

HAN = "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工面后长门马风"


def chinese(rng, sentences, alphabet=HAN):
    return "".join(
        "".join(rng.choices(alphabet, k=rng.randint(10, 40))) + rng.choice("。。，！") for _ in range(sentences)
    )


def _sprinkle(marks):
    return lambda text: "".join(each + marks[at % len(marks)] * (at % 3 == 0) for at, each in enumerate(text))


def _swap(before, after):
    return lambda text: text.translate(str.maketrans(before, after))


DISGUISES = {
    "traditional": OpenCC("s2t").convert,
    "taiwan": OpenCC("s2tw").convert,
    "hong kong": OpenCC("s2hk").convert,
    "width": lambda text: "".join(chr(ord(each) + 0xFEE0) if "!" <= each <= "~" else each for each in text),
    "case": str.swapcase,
    "spacing": _sprinkle(" \u3000\t\xa0\n"),
    "punctuation": _sprinkle("，.·-*"),
    "invisible": _sprinkle("\u200b\u200d\ufeff\xad\u2060\0\u3164\ufe0f\U000e0041"),
    "accents": _sprinkle("\u0301\u0336"),
    "cyrillic": _swap("aeopcxyABEHKMT", "аеорсхуАВЕНКМТ"),
    "greek": _swap("ovABEHNTZ", "ονΑΒΕΗΝΤΖ"),
    "mathematical": _swap("aeint", "𝐚𝐞𝐢𝐧𝐭"),
    "ligatures": lambda text: text.replace("fi", "ﬁ"),
    "radicals": _swap("一人大长门马风面生力", "⼀⼈⼤⻓⻔⻢⻛⾯⽣カ"),
    "wrapping": lambda text: textwrap.fill(text, 17),
}
