"""A word's likeliest part of speech, out of context, in a few classes that the three languages share."""

from functools import lru_cache
from typing import Literal, cast

from lessontag.language import chinese, russian
from lessontag.language.terms import FUNCTION_WORDS, LONGEST_WORD, UNSPACED, is_cyrillic

WordClass = Literal["noun", "verb", "adjective", "adverb", "pronoun", "function", "other"]


def _table(**members: str) -> dict[str, WordClass]:
    return {member: cast(WordClass, name) for name, listed in members.items() for member in listed.split()}


# By the first letter of jieba's tag.
_CHINESE = _table(noun="n s t j", verb="v", adjective="a b z", adverb="d", pronoun="r", function="p c u y e f")
_RUSSIAN = _table(
    noun="NOUN",
    verb="VERB INFN GRND",
    adjective="ADJF ADJS COMP PRTF PRTS",
    adverb="ADVB PRED",
    pronoun="NPRO",
    function="PREP CONJ PRCL INTJ",
)
# English has no dictionary here: common words are listed, and the rest go by their endings.
_ENGLISH = _table(
    pronoun="""i you he she it we they me him her us them my your his its our their mine yours myself yourself
    himself herself itself themselves someone something anything everything nothing everyone""",
    function="""after before over under between through during without within against among because while although
    until since up down out off onto upon across around behind both either neither nor every other another""",
    verb="""say says said go goes went gone get gets got make makes made know knew known think thought take takes took
    taken see sees saw seen come comes came want wants look looks use uses find finds found give gives gave given
    tell told ask asks seem seems feel felt try keep kept let put begin began become becomes became show shows hear
    heard run ran bring brought write wrote written read sit sat stand stood eat ate grow grew draw explain describe
    calculate compare identify solve choose learn understand""",
    adjective="""good bad big small little large long short high low old new young great same different important
    right wrong true false correct best better hot cold happy sad easy hard early late strong weak fast slow heavy
    red blue green yellow black white dark bright full empty nice pretty tall main many much few""",
    adverb="now never always often again too just only still soon well even almost already away quite rather once",
    noun="""thing king ring spring string wing morning evening building speed seed family supply assembly table
    variable vegetable cable syllable five derivative adjective objective chemical hundred""",
)
_ENDINGS: tuple[tuple[WordClass, tuple[str, ...]], ...] = (
    ("adverb", ("ly",)),
    ("adjective", ("ous", "ful", "less", "able", "ible", "ive", "ical", "ional")),
    ("verb", ("ed", "ing", "ise", "ize", "ify")),
)


@lru_cache(maxsize=200_000)
def word_class(word: str) -> WordClass:
    """`word` is one of `Analysis.words`."""
    if len(word) > LONGEST_WORD or not word.isalpha():
        return "other"
    found: WordClass
    if UNSPACED.match(word):
        found = _CHINESE.get(chinese.segmenter().tag(word, False)[0][1][0], "other")
    elif is_cyrillic(word):
        tag = russian._morphology().parse(word)[0][1]
        found = "pronoun" if "Apro" in tag else _RUSSIAN.get(str(tag.POS), "other")
    elif word in _ENGLISH:
        found = _ENGLISH[word]
    else:
        found = next((name for name, endings in _ENDINGS if len(word) > 4 and word.endswith(endings)), "noun")
    return "function" if found != "pronoun" and word in FUNCTION_WORDS else found
