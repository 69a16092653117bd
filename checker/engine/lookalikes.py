"""Characters that stand in for others and that Unicode normalisation leaves alone."""

from functools import cache

from opencc import OpenCC


def _pairs(listing: str) -> dict[str, str]:
    return {pair[0]: pair[1] for pair in listing.split()}


# Looked up before the case is folded, because Greek Ν and ν resemble different Latin letters.
_ALPHABETS = _pairs(
    "АA ВB ЕE КK МM НH ОO РP СC ТT УY ХX ЅS ІI ЈJ ԚQ ԜW ҮY ӀI ԀD ҺH ԌG ѴV "
    "аa вb еe кk мm нh оo рp сc тt уy хx ѕs іi јj ԛq ԝw үy ӏl ԁd һh ԍg ѵv "
    "ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΥY ΧX ϹC ͿJ αa βb εe ζz ηn ιi κk μm νv οo ρp τt υu χx ϲc ϳj "
    "ıi ȷj ɑa ɡg ɩi ǀl օo ոn սu հh ᴀa ʙb ᴄc ᴅd ᴇe ꜰf ɢg ʜh ɪi ᴊj ᴋk ʟl ᴍm ɴn ᴏo ᴘp ʀr ꜱs ᴛt ᴜu ᴠv ᴡw ʏy ᴢz"
)
_RADICALS = _pairs(
    "⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺇几 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺑尣 ⺒巳 ⺓幺 ⺔彑 ⺕彐 ⺖忄 "
    "⺗心 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 ⺪疋 ⺫目 ⺬示 ⺭礻 ⺮竹 "
    "⺯糹 ⺰纟 ⺱罓 ⺲罒 ⺳网 ⺴网 ⺵网 ⺶羊 ⺷羊 ⺸羊 ⺹耂 ⺺聿 ⺻聿 ⺼肉 ⺽臼 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 "
    "⻅见 ⻆角 ⻇角 ⻈讠 ⻉贝 ⻊足 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏阝 ⻐钅 ⻑长 ⻒镸 ⻓长 ⻔门 ⻕阜 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 "
    "⻛风 ⻜飞 ⻝食 ⻞飠 ⻟飠 ⻠饣 ⻡首 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫齐 ⻬齐 ⻭齿 ⻮齿 ⻯龙 ⻰龙 "
    "⻱龟 ⻲龟 戶户 戸户 靑青"
)
_KANA_AND_STROKES = _pairs("カ力 エ工 ロ口 ニ二 タ夕 ト卜 ハ八 ー一 ㇐一 ㄧ一 ㆒一")
_HAN = _RADICALS | _KANA_AND_STROKES
# Conversion to traditional script picks these in some words, and the way back, a character at a time, keeps them.
_VARIANTS = _pairs(
    "覆复 藉借 瞭了 著着 乾干 徵征 俱具 座坐 锺钟 钜巨 揹背 伕夫 迳径 暱昵 链炼 像象 讬托 薰熏 谘咨 馀余 甦苏 渖沈 "
    "颚腭 麹曲 澂澄 侭尽 缐线 濬浚 甯宁 𬭭戚 镟旋 鲶鲇 彷仿 蘗檗 拏拿 鎗枪 燄焰 哩里 唚吣 斲斫 穞稆 緪縆 麺面"
)


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)


def _is_han(text: str) -> bool:
    return len(text) == 1 and ("\u2e80" <= text < "\ua000" or "\uf900" <= text <= "\U0003ffff")


def fold_alphabet(character: str, *, keep_case: bool = False) -> str:
    latin = _ALPHABETS.get(character, character)
    return latin if keep_case else latin.casefold()


def simplify(text: str) -> str:
    """The simplified character that a radical or a traditional character stands for. Other text is kept."""
    return _converter("t2s").convert(_HAN.get(text, text)) if _is_han(text) else text


def fold_han(text: str) -> str:
    """Like `simplify`, but also merges variants that are words of their own, so the result is not for reading."""
    seen: list[str] = []
    while text not in seen and _is_han(text):
        seen.append(text)
        text = _converter("hk2s").convert(_converter("tw2s").convert(simplify(text)))
        text = _VARIANTS.get(text, text)
    return min(seen[seen.index(text) :]) if text in seen else text  # Regional tables can lead round in a circle.
