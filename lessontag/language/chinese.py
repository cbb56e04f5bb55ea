"""Chinese: simplified characters, words and sub-words."""

import re
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u9fff\U00020000-\U0003134f"
IDEOGRAPH = re.compile(f"[\u2e80-\u2eff{HAN}]")

FUNCTION_WORDS = frozenset(
    """的 了 是 在 和 与 及 或 也 都 就 而 着 把 被 对 从 为 以 之 其 这 那 有 个 一个 中 上 下 不 我 你 他 她 它
    我们 你们 他们 吗 呢 吧 啊 什么 怎么 如何 哪些 关于 以及 可以 因为 所以 如果 但是 等 到 要 会 能 则 所 该""".split()
)

# PDFs give these radicals in place of the characters that they look like, and NFKC leaves them alone.
# 戶 and 靑 are what NFKC makes of two Kangxi radicals.
_LOOK_ALIKES = {
    pair[0]: pair[1]
    for pair in """⺁厂 ⺇几 ⺊卜 ⺌小 ⺎兀 ⺒巳 ⺓幺 ⺛旡 ⺜日 ⺝月 ⺞歹 ⺠民 ⺧牛 ⺩王 ⺪疋 ⺫目 ⺬示 ⺮竹 ⺯糸
    ⺶羊 ⺷羊 ⺼肉 ⺽臼 ⻁虎 ⻃西 ⻄西 ⻅见 ⻆角 ⻇角 ⻉贝 ⻊足 ⻋车 ⻑长 ⻒长 ⻓长 ⻔门 ⻗雨 ⻘青 ⻙韦 ⻚页
    ⻛风 ⻜飞 ⻝食 ⻡首 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫齐 ⻬齐 ⻭齿 ⻮齿 ⻯龙
    ⻰龙 ⻱龟 ⻲龟 ⻳龟 戶户 靑青""".split()
}
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


@cache
def segmenter() -> Any:
    """rjieba loads its dictionary on import, which a text with no Chinese need not wait for."""
    import rjieba

    return rjieba


def simplify(text: str) -> str:
    return str(_converter().convert(_LOOK_ALIKE.sub(lambda found: _LOOK_ALIKES[found[0]], text)))


def sub_words(word: str) -> tuple[str, ...]:
    """What a word is also found by: 淀粉酶 by 淀粉 and by 酶, 氧气 by 氧."""
    if len(word) < 3:
        return tuple(word) if len(word) == 2 else ()
    return (*(word[start : start + 2] for start in range(len(word) - 1)), *word)


def pairs(word: str) -> tuple[str, ...]:
    """Pairs of characters that cover a word, to find it in a text that was cut another way."""
    return tuple(dict.fromkeys([*(word[start : start + 2] for start in range(0, len(word) - 1, 2)), word[-2:]]))
