import re
from collections import defaultdict
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from flask import Flask

import lms_adapter
from lessontag.ages import STAGES, AgeRange
from lessontag.curriculum.subjects import SUBJECTS
from lms_adapter import rendering, translating

ROOT = Path(lms_adapter.__file__).parent
FILES = sorted(path for path in ROOT.glob("pages/translations/*.csv") if path.stem != "names")


def used():
    for method, pattern in (("jinja2.ext:babel_extract", "*.html"), ("python", "*.py")):
        for path in ROOT.rglob(pattern):
            for _, words, *_ in extract_from_file(method, path, options={"silent": "false"}):
                yield words if isinstance(words, str) else "|".join(filter(None, words))


def test_every_page_s_words_are_translated_and_none_is_left_over():
    written = {row["en"] for path in FILES if not path.stem.startswith("messages") for row in translating._rows(path)}
    assert (set(used()) - written - {""}, written - set(used())) == (set(), set())


def test_translations_keep_their_placeholders_and_plurals_and_agree():
    seen = defaultdict(set)
    for row in (row for path in FILES for row in translating._rows(path)):
        names = [set(re.findall(r"%\((\w+)\)s", row[code])) for code in translating.LANGUAGES]
        assert names[0] == names[1] == names[2], row
        assert (row["ru"].count("|"), bool(row["ru"] and row["zh"]), None in row) == (
            2 * row["en"].count("|"),
            True,
            False,
        ), row
        seen[row["en"]].add((row["ru"], row["zh"]))
    assert {english: found for english, found in seen.items() if len(found) > 1} == {}
    names = {*(f"subject:{each}" for each in SUBJECTS), *(f"stage:{each}" for each in STAGES)}
    assert names <= translating.translations().keys()


@pytest.mark.parametrize(
    ("accepted", "ages", "message"),
    [
        ("de, ru;q=0.8, en;q=0.5", ["3–4 года", "21 год", "11–12 лет"], "Файл слишком большой: не более 5 МБ. New."),
        ("zh-TW", ["3–4岁", "21岁", "11–12岁"], "文件过大：上限为 5 MB。 New."),
        ("fr", ["Age 3–4", "Age 21", "Age 11–12"], "The file is too large: the limit is 5 MB. New."),
    ],
)
def test_the_browser_s_language_is_used(accepted, ages, message):
    with Flask("test").test_request_context(headers={"Accept-Language": accepted}):
        assert [rendering.ages(AgeRange(*span)) for span in ((3, 4), (21, 21), (11, 12))] == ages
        assert translating.said("The file is too large: the limit is 5 MB. New.") == message
