import json
import random

from lessontag.ages import STAGES, AgeRange
from lessontag.catalogue import search
from tests.lessons import EN, MOTION_CSV, RU, ZH


def aged(school, youngest, oldest, text=EN.text):
    resource_id = school.add(text)
    school.admin.correct(resource_id, confirm={"age": {"min": youngest, "max": oldest}})
    return resource_id


def test_every_form_of_a_word_finds_it_and_is_highlighted(school):
    cases = [
        ("細胞膜控制物質進出。", "细胞", "細胞"),
        ("细胞膜控制物质进出。", "物質", "物质"),
        ("汽⻋的⻓度是四⽶。", "汽车", "汽⻋"),
        ("唾液淀粉酶分解淀粉。", "酶", "酶"),
        ("植物放出氧气。", "氧", "氧"),
        ("We meet at the Café.", "cafe", "Café"),
        ("直角三角形有两个锐角。", "三角形", "三角形"),
        ("Ёжики живут в лесу.", "ежик", "Ёжики"),
        ("В пище есть белок.", "белки", "белок"),
        ("Мост сделан из стали.", "сталь", "стали"),
        ("Столица — Москва\u0301.", "москве", "Москва\u0301"),
        ("Ｔｈｅ ＤＮＡ helix.", "dna", "ＤＮＡ"),
        ("The CHILDREN were running.", "child", "CHILDREN"),
        ("用Python写一个程序。", "python", "Python"),
    ]
    ids = [school.admin.add(text) for text, _, _ in cases]
    school.work()
    for resource_id, (_, query, written) in zip(ids, cases, strict=True):
        snippet = {item["id"]: item["snippet"] for item in school.admin.search(q=query)["items"]}[resource_id]
        assert [snippet["text"][start:end] for start, end in snippet["highlights"]] == [written]


def test_all_words_must_occur_but_function_words_need_not(school):
    both, _ = school.add("Volcanoes erupt lava."), school.add("Volcanoes sleep.")
    assert school.admin.found(q="the lava of a volcano") == [both]


def test_titles_and_frequent_words_rank_higher(school):
    filler = " Rocks wear away slowly." * 10
    titled = school.add(f"A hill.{filler}", title="Volcanoes")
    often, once = school.add(f"{'A volcano. ' * 4}{filler}"), school.add(f"A volcano.{filler}")
    assert school.admin.found(q="volcano") == [titled, often, once]


def test_operators_are_only_punctuation(school):
    resource_id = school.add("Cats chase dogs near the title text. Not so?")
    for query in [
        '"cats',
        "cats & (dogs | !",
        "cats AND OR NOT dogs*",
        "NEAR(cats dogs)",
        "title:cats^ -dogs",
        "cats':* <-> \\",
    ]:
        assert school.admin.found(q=query) == [resource_id], query
    for query in ["&|!():*", "%", "_", "'; DROP TABLE resources; --", '""']:
        assert school.admin.found(q=query) == [], query


def test_an_age_is_held_and_a_range_overlaps(school):
    young, teen, adult = aged(school, 7, 9), aged(school, 11, 14), aged(school, 18, None)
    expected = {
        "9": [young],
        "10": [],
        "9-11": [teen, young],
        "45": [adult],
        "14+": [adult, teen],
        "children": [teen, young],
    }
    assert {age: school.admin.found(age=age) for age in expected} == expected


def test_a_stage_follows_the_school_system_of_the_language(school):
    english, chinese = aged(school, 11, 12), aged(school, 11, 12, ZH.text)
    assert (school.admin.found(age="primary"), school.admin.found(age="lower-secondary")) == ([chinese], [english])


def test_each_stage_s_count_is_what_its_filter_finds(school):
    chooser, expected = random.Random(1), {stage: set() for stage in STAGES}
    for _ in range(25):
        lesson, youngest = chooser.choice((EN, RU, ZH)), chooser.randint(3, 19)
        ages = AgeRange(youngest, chooser.choice((None, youngest, youngest + 1, youngest + 4)))
        resource_id = aged(school, ages.min, ages.max, lesson.text)
        for stage in ages.stages(lesson.language):
            expected[stage].add(resource_id)
    assert {stage: set(school.admin.found(age=stage, limit=50)) for stage in STAGES} == expected
    assert school.admin.search()["facets"]["age"] == {stage: len(ids) for stage, ids in expected.items() if ids}


def test_a_suggested_age_is_left_out_and_counted(school):
    sure, guessed = aged(school, 5, 20), school.add("green table runs")
    age = school.admin.read(guessed)["age"]
    assert age["status"] == "suggested"
    page = school.admin.search(age=age["min"] + 1)
    assert ([item["id"] for item in page["items"]], page["suggested_age_left_out"]) == ([sure], 1)
    assert school.admin.found(age=age["min"] + 1, age_status="suggested") == [guessed]
    assert school.admin.search()["suggested_age_left_out"] == 0


def test_filters_and_facets(school):
    school.import_curriculum("motion", MOTION_CSV)
    zh = school.add(ZH.text, author="物理组", publication="校本教材", course="8b")
    en, waiting = school.add(EN.text, author="Maths"), school.admin.add(RU.text)
    filters = {"author": "物理组", "publication": "校本教材", "course": "8b", "language": "zh", "subject": "physics"}
    for name, value in (*filters.items(), ("point", "motion:c1"), ("point", "motion:s2"), ("point", "motion:p3")):
        assert school.admin.found(**{name: value}) == [zh]
        assert school.admin.search()["facets"][name][value] == 1
    assert school.admin.found(point="motion:s1") == []
    assert (school.admin.found(status="queued"), school.admin.found(status="tagged")) == ([waiting], [en, zh])
    assert school.admin.found(q="", age="", subject="", point="", status="") == [waiting, en, zh]


def pages(school, between=lambda: None, **query):
    seen, cursor = [], ""
    while cursor is not None:
        page = school.admin.search(limit=7, cursor=cursor, **query)
        seen, cursor = seen + [item["id"] for item in page["items"]], page["next"]
        between()
    return seen


def add_volcanoes(school, count):
    lines = (json.dumps({"text": "volcano " * (1 + number % 4) + "rock"}) for number in range(count))
    school.admin.send("POST", "/batch", data="\n".join(lines))
    school.work()


def test_paging_is_stable_while_resources_arrive(school):
    add_volcanoes(school, 30)
    for query in ("volcano", ""):
        expected = school.admin.found(q=query, limit=200)
        assert pages(school, lambda: add_volcanoes(school, 3), q=query) == expected


def test_past_the_cap_the_total_says_so_and_browsing_goes_on(school, monkeypatch):
    monkeypatch.setattr(search, "MOST_COUNTED", 10)
    add_volcanoes(school, 10)
    assert school.admin.search(q="volcano")["total_exact"]
    add_volcanoes(school, 15)
    page = school.admin.search(q="volcano")
    assert (page["total"], page["total_exact"]) == (10, False)
    assert len(set(pages(school))) == 25


def test_a_wrong_search_names_the_cause(school):
    for query, cause in [
        ("age=eight", "not an age"),
        ("age=11-7", "youngest first"),
        ("ages=9", "ages"),
        ("age=9&age=10", "more than once"),
        ("point=absent:1", "absent"),
        ("cursor=1", "cursor"),
        ("limit=0", "limit"),
        ("status=done", "tagged"),
        ("q=" + "+".join(f"w{number}" for number in range(65)), "64"),
    ]:
        reply = school.admin.send("GET", query_string=query)
        assert (reply.status_code, cause in reply.json["detail"]) == (422, True), reply.text


def test_a_chinese_word_is_not_found_by_one_of_its_characters(school):
    wanted = school.add("物理学研究物质的运动。")
    school.add("这个定理很合理，植物也一样。")
    assert school.admin.found(q="物理") == [wanted]
