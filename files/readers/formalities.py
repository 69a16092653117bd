"""How much of the text under a heading is really a declaration or acknowledgements, and how much is a cover."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from files.readers.lines import Line, count_han, weigh

_WORDING = {
    "declaration": re.compile(
        r"本人|[声聲]明|承[诺諾]|授[权權]|[签簽](?:名|字\W)|保密|解密|[学學]位[论論]文|[毕畢][业業](?:[论論]文|[设設][计計])|[导導][师師]"
        r"|[注註标標]明|[标標][注註]|撰[写寫][过過]|[贡貢][献獻]的"
        r"|日\s*期|[剽抄][窃竊袭襲]|法律[责責后後结結]|[致谢謝][谢謝意]|[查借][阅閱]|[复複][印制製]"
        r"|\b(?:declare[sd]?|certif\w+|hereby|signature|signed|date|thesis|dissertation|plagiari\w+|copyright)\b",
        re.IGNORECASE,
    ),
    "acknowledgements": re.compile(
        r"[谢謝]|感[激恩念]|[导導老恩][师師]|[师師][兄姐弟妹门門长長]|同[窗门門]|同[学學]|室友|朋友|父母|[父母][亲親]|家人|母校|[毕畢][业業]|求[学學]"
        r"|[资資]助|教[诲誨]|悉心|陪伴|[时時]光|光[阴陰]|[岁歲]月|祝[愿願福]|本[论論]文"
        r"|[你您][们們]|您|敬意|致[以敬]|恩情|之恩|有幸|前程|青春|不舍|回忆|桃李|落[笔筆]|行文至此|可期|道阻且[长長]|(?:^|[，,惟唯])[愿願]"
        r"|\b(?:thank\w*|grat(?:eful|itude)|indebted|appreciat\w+|acknowledg\w+|supervisor|advis[eo]r|funded"
        r"|grants?|supported by)\b",
        re.IGNORECASE,
    ),
}
# In Han characters: the most that such parts hold together, and the most without its wording, at a stretch and in all.
_MOST_WEIGHT = {"declaration": 2000, "acknowledgements": 3000}
_MOST_STRAY, _MOST_STRAY_IN_ALL = 70, 300
# Anything can be told in the first person. It passes only so far for each word of the part's own wording.
_FIRST_PERSON = re.compile(r"本人|我(?![国國们們省市])|\b(?:I|[Mm]y|me)\b")
_WEIGHT_A_WORD = 120
_SENTENCE = re.compile(r"\S.{0,400}?(?:[。！？!?．]+[”’\"]?|\.(?=\s)|\n(?=\n)|\Z)|\S.{400}", re.DOTALL)

_COVER_WORDING = re.compile(
    r"(?:[学學]位|[毕畢][业業]|[课課]程|[硕碩博学學]士|本科|[学學]年)(?:[论論]文|[设設][计計])|指[导導][教老][师師授]|[导導][师師]|[学學][号號]|姓名|班[级級]"
    r"|[专專][业業]|[学學]院|院系|大[学學]|分[类類][号號]|密[级級]|答[辩辯]|日期|[题題]目|研究方向|[学學]校代[码碼]|作者|UDC"
    r"|(?:student|full)?(?:name|id|number):|(?:course|instructor|date|major|author|by):|supervis|advis[eo]r|submitted"
    r"|degreeof|fulfil|thesis|dissertation|university|(?:department|school|faculty|college)of",
    re.IGNORECASE,
)
_FUNDING = re.compile(r"[项項]目.*[资資]助。?$")
_DATE = re.compile(r"(?:19|20)\d\d|[二〇○零].{3}年")
_CHINESE_SENTENCE = re.compile(r"[。！；]|，.*，|，$")
_LOWER_WORD = re.compile(r"(?<!\S)[a-z]{4,}")
_MOST_COVER_WEIGHT = 700


class Formalities:
    """Keeps count over one document, so that repeating a heading makes no more room."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._room: dict[str, float] = dict(_MOST_WEIGHT)
        self._stray_room: dict[str, float] = dict.fromkeys(_MOST_WEIGHT, _MOST_STRAY_IN_ALL)

    def spans(self, kind: str, lines: list[Line]) -> Iterator[tuple[int, int]]:
        """The stretches of these lines that a declaration, or acknowledgements, plausibly hold."""
        text, wording = self._text, _WORDING[kind]
        earned: float = _MOST_STRAY + _WEIGHT_A_WORD * _count(wording, text[lines[0].start : lines[-1].end])
        sentences = (found for start, end in _paragraphs(lines) for found in _SENTENCE.finditer(text, start, end))
        for worded, group in groupby(sentences, lambda sentence: _has_wording(wording, sentence[0])):
            run = list(group)
            if not worded:
                weight = weigh(text[run[0].start() : run[-1].end()])
                if weight > min(_MOST_STRAY, self._stray_room[kind]):
                    continue
                self._stray_room[kind] -= weight
            for sentence in run:
                weight = weigh(sentence[0])
                self._room[kind] -= weight
                earned -= weight
                if min(self._room[kind], earned) < 0:
                    return
                yield sentence.span()


def cover_length(lines: list[Line], *, closed: bool) -> int:
    """How many of these opening lines are a cover. `closed` says that the heading of another part follows them."""
    cues: set[str] = set()
    length, weight = 0, 0.0
    for index, line in enumerate(lines):
        found = _COVER_WORDING.findall("".join(line.text[:200].split()))
        weight += weigh(line.text[:1000])
        if weight > _MOST_COVER_WEIGHT or _is_prose(line.text, lines[index + 1 : index + 2], labelled=bool(found)):
            closed = False
            break
        cues.update(cue.lower() for cue in found)
        if found or (length and len(line.text) < 24 and _DATE.search(line.text)):
            length = index + 1
    return 0 if len(cues) < 2 else len(lines) if closed else length


def _paragraphs(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """A wrapped line is about as long as the next. One such as "日期：" ends its paragraph without a full stop."""
    start = lines[0].start
    for line, following in pairwise(lines):
        if len(line.text) < 0.7 * len(following.text) or len(line.text) > 130:
            yield start, line.end
            start = following.start
    yield start, lines[-1].end


def _has_wording(wording: re.Pattern[str], sentence: str) -> bool:
    """One word of thanks does not cover a sentence of any length."""
    return _count(wording, sentence) + _count(_FIRST_PERSON, sentence) > weigh(sentence) // _WEIGHT_A_WORD


def _count(wording: re.Pattern[str], text: str) -> int:
    return len(wording.findall(text.replace("\n", "" if count_han(text) else " ")))


def _is_prose(text: str, following: list[Line], *, labelled: bool) -> bool:
    """Whether the line is a sentence, or the wrapped start of one."""
    if len(text) < 60 and _FUNDING.search(text):
        return False
    if len(text) > 200 or weigh(text) > 50 or _CHINESE_SENTENCE.search(text):
        return True
    after = following[0].text if following else ""
    if not text.isascii() and len(text) >= 20 and len(after) <= len(text) + 8 and re.search("[，。；]", after):
        return not (labelled and re.search(r"[:：\s]", text)) or "，" in text
    if re.search(r"(?i)submitted|fulfil|degree of|requirements", text):
        return False
    return len(_LOWER_WORD.findall(text)) >= 3 and (bool(re.search(r"[a-z][.,;](?: |$)", text)) or after[:1].islower())
