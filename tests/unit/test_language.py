import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.language.analysis import analyse, phrase_key
from lessontag.language.folding import fold
from lessontag.language.query import parse_query
from lessontag.language.snippets import snippet
from lessontag.reading.document import tidy
from lessontag.tagging import knowledge_base
from tests.lessons import EN, GERMAN, RU, ZH

PIECES = "细胞膜|細胞|⻋|力|的|белки|Ёж|стали|cells|DNA|Newton's|Ｘ|ﬁ|½|ß|İ|é|\u0301|の|12|_|-|\n| |。".split("|")
texts = (st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=30)).map(tidy)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("細胞與環境", "细胞与环境"),
        ("⻋⻓⽶⼾⾭⻢⻥", "车长米户青马鱼"),
        ("ＤＮＡ１２", "dna12"),
        ("Ёлки растут", "елка растёт"),
        ("кни\u0301гами", "КНИГА"),
        ("Newton’s laws", "newton law"),
        ("nuclei dividing", "nucleus divides"),
        ("photo\u00adsynthesis", "photosynthesis"),
    ],
)
def test_forms_of_a_word_have_the_same_terms(one, other):
    assert analyse(one).terms == analyse(other).terms != []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ZH.text, "zh"),
        (RU.text, "ru"),
        (EN.text, "en"),
        ("现在完成时：I have lived here for ten years. She has just finished her homework. 表示过去的动作。", "zh"),
        ("Правило: I have lived here for ten years. She has just finished her homework. Переведите.", "ru"),
        (f"{EN.text} The Chinese for function is 函数.", "en"),
        ("12 + 7 = 19; 3x - 2y = 5", "en"),
        ("Photosynthesis", "en"),
        (r"复数 $\frac{5 i}{1-2 i}=(\quad)$ A. $2-\mathrm{i}$ B. $1-2 \mathrm{i}$ C. $-2+i$ D. $-1+2 i$", "zh"),
        (GERMAN, "de"),
        ("Les plantes vertes fabriquent du sucre grâce à la lumière du soleil.", "fr"),
        ("Рослини утворюють органічні речовини з води і вуглекислого газу.", "uk"),
        ("Растенията произвеждат захар от вода и въглероден диоксид с помощта на светлината.", "bg"),
        ("植物は光のエネルギーを使って養分をつくります。", "ja"),
        ("식물은 빛을 이용하여 양분을 만듭니다", "ko"),
        ("?! …", None),
    ],
)
def test_language(text, language):
    assert analyse(text).language == language


def test_rjieba_cuts_as_jieba_does():
    with warnings.catch_warnings(action="ignore"):
        import jieba

    runs = [
        run for record in knowledge_base.passages("zh")[::10] for run in analyse(record.text).runs if run > "\u4e00"
    ]
    same = [analyse(run).words == jieba.lcut(run, HMM=False) for run in runs]
    assert len(same) > 1000
    assert sum(same) / len(same) > 0.99


def test_a_phrase_matches_whole_words_in_any_form():
    assert phrase_key("закон Ома") in analyse("По закону Ома найдите ток").line
    assert phrase_key("pH值") in analyse("溶液的PH值是7").line
    assert phrase_key("cell") not in analyse("an excellent cellar").line


@given(texts)
def test_every_word_of_a_text_finds_it(text):
    analysis = analyse(text)
    index = analysis.index_counts()
    assert all(" " not in term and term.isalnum() for term in index)
    for word in parse_query(text):
        assert any(all(term in index for term in reading) for reading in word.readings)


@given(texts, texts)
def test_highlights_are_ordered_and_inside_the_snippet(text, query):
    found = snippet(text * 20, parse_query(query))
    edges = [edge for span in found.highlights for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(found.text) <= 202 for edge in edges)


def test_a_snippet_shows_where_the_words_stand_together():
    text = "Lava is hot. " + "Nothing here ﬁts. " * 400 + "Cooling LAVA forms basalt. " + "The end. " * 50
    found = snippet(text, parse_query("lava basalts"))
    assert [fold(found.text[start:end]) for start, end in found.highlights] == ["lava", "basalt"]
