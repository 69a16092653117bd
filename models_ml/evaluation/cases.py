"""Regression cases: two pairs each, of which the first must score higher."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from models_ml.errors import InputError
from models_ml.pairs import Pair, read_pairs


@dataclass(frozen=True)
class Case:
    higher: Pair
    lower: Pair

    def __str__(self) -> str:
        return f"{self.higher.a} / {self.higher.b} > {self.lower.a} / {self.lower.b}"


CASES = (
    Case(Pair("如何修改支付密码", "支付密码怎么重置"), Pair("我不喜欢这款手机", "我喜欢这款手机")),
    Case(Pair("怎么退款", "退回货款的相关流程"), Pair("如何申请退货", "如何申请换货")),
)


def read_cases(path: Path) -> list[Case]:
    """A pair file whose rows go in twos: the pair that must score higher, then the one that must score lower."""
    pairs = read_pairs(path, labelled=False)
    if len(pairs) % 2:
        raise InputError(f"{path}, line {pairs[-1].line}: this pair has no second pair to be compared with.")
    return [Case(higher, lower) for higher, lower in zip(pairs[::2], pairs[1::2], strict=True)]


def pairs_of(cases: Sequence[Case]) -> list[Pair]:
    return [pair for case in cases for pair in (case.higher, case.lower)]
