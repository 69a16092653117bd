"""Tells language from what a font without a sound character map leaves in its place."""

import unicodedata
from collections import Counter
from functools import cache

# Any Chinese prose, simplified or traditional, is more than a fifth made of these.
_FREQUENT_HAN = frozenset(
    "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工也能下过子说产种面而方后多定行"
    "学法所民得经十三之进着等部度家电力里如水化高自二理起小物现实加量都两体制机当使点从业本去把性好应开它合还因由其些然前外"
    "天政日那社义事平形相全表间样与关各重新线内数正心反你明看原又么利比或但质气第向道命此变条只没结解问意建月公无系很情者最"
    "立代想已通并提直题程展果料员位入常文总次品式活设及管特件长求基资图据研究论则曰矣乎"
    "這為個國時來們於對會發動過說產種後學經進著電裡現實兩體機當點從業應開還義間樣與關線內數麼質氣變條沒結問無並題員總設長資圖據論則"
)
_FREQUENT_LATIN = frozenset("etaoinsrETAOINSR")
_USUAL_SCRIPTS = frozenset({"LATIN", "CJK", "GREEK", "CYRILLIC", "HIRAGANA", "KATAKANA", "MATHEMATICAL", "FULLWIDTH"})
_RARE_SIGNS = frozenset("!\"#$%&'*+;<>?@\\^`|~")


def diagnose(text: str) -> str | None:
    """Whether the text is "broken", plainly no writing at all, or "scrambled", with letters as in no language.

    A long list of names or codes can look scrambled too, so that is weaker evidence.
    """
    counts = Counter(text)
    classes: Counter[str] = Counter()
    for character, count in counts.items():
        classes[_class(character)] += count
    return "broken" if _is_broken(classes) else "scrambled" if _is_scrambled(counts, classes) else None


def _is_broken(classes: Counter[str]) -> bool:
    """Unmapped codes, hardly any character in everyday use, or a medley of scripts."""
    total = classes.total() - classes["space"] - classes["sign"]
    if total < 20:
        return False
    foreign = [count for name, count in classes.items() if name.isupper() and name not in _USUAL_SCRIPTS]
    return (
        classes["unmapped"] > 0.3 * total
        or classes["rare"] > 0.4 * total
        or classes["accented"] > 0.6 * total
        or (len(foreign) >= 5 and sum(foreign) > 0.3 * total)
    )


def _is_scrambled(counts: Counter[str], classes: Counter[str]) -> bool:
    han, latin = classes["CJK"] + classes["rare"], classes["LATIN"]
    signs = sum(counts[sign] for sign in _RARE_SIGNS)
    if signs >= 60 and signs > 0.5 * (han + latin) and len(_RARE_SIGNS & counts.keys()) >= 10:
        return True
    if han >= 100 and han > latin / 3:
        return sum(map(counts.__getitem__, counts.keys() & _FREQUENT_HAN)) < 0.12 * han
    return latin >= 200 and sum(counts[character] for character in _FREQUENT_LATIN) < 0.38 * latin


@cache
def _class(character: str) -> str:
    """A letter's script, in capitals, or one of the other classes."""
    category = unicodedata.category(character)
    if character in " \t\n\r" or category == "Zs":
        return "space"
    if category in ("Co", "Cc", "Cn", "Cs") or character == "\ufffd":
        return "unmapped"
    if "\xc0" <= character <= "\u024f":
        return "accented"
    if not character.isalpha():
        return "sign"
    script = unicodedata.name(character, "OTHER").partition(" ")[0]
    return "rare" if script == "CJK" and not _is_everyday(character) else script


def _is_everyday(character: str) -> bool:
    """Both old national encodings put their few thousand everyday characters first."""
    simplified, traditional = character.encode("gb2312", "ignore"), character.encode("big5", "ignore")
    return b"\xb0" <= simplified < b"\xd8" or b"\xa4" <= traditional < b"\xc6\x7f"
