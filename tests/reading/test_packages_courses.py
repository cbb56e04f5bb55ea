"""Courses from Moodle, Canvas and Blackboard, SCORM and H5P."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document
from tests.documents import zipped
from tests.reading import courses
from tests.reading.courses import activity, h5p, item, manifest, packed, provided, resource, scorm, tarred
from tests.reading.unpacking import opened, rows

MOODLE = courses.moodle_course()
PLAYER = "<script>start()</script><button>Next</button>"


def inside(folder, files):
    return {folder + name: content for name, content in files.items()}


@pytest.mark.parametrize(
    "data", [MOODLE, tarred(MOODLE), tarred(inside("./", MOODLE)), inside("a/b/", MOODLE)], ids=range(4)
)
def test_a_moodle_backup_gives_what_teachers_made(data):
    package = opened(data, "backup.mbz")
    assert (package.title, package.description, package.has_personal_data) == ("7А Физика", "Год", True)
    assert rows(package) == [
        (None, "Forces", "Pushes and pulls"),
        ("Forces", "Friction", "Rough surfaces"),
        ("Forces", "Worksheet", "Рычаг"),
        ("Forces > Films > week 1", "力.mp4", "film"),
        ("Forces > Films", "copy.txt", "Рычаг"),
        ("Forces", "Essay", "Describe a lever"),
        ("Forces", "Talk", "Ask here"),
        ("Forces > Reader", "Mass", "In kilograms"),
        ("Forces > Steps", "Weight", "A force"),
        ("Forces > Steps", "Unit", "Measured in?\nA. newtons"),
        ("Forces", "Terms", "Inertia\nKeeping on"),
        ("Forces", "Notes", ""),
        ("Forces", "A plugin", "Write daily"),
        ("Forces", "Module", "package"),
        ("Motion", "Speed", "How fast?"),
    ]
    sheet = package.members[2]
    assert (sheet.name, sheet.filename, sheet.description) == ("resource_2", "рычаг.txt", "Print it")


@pytest.mark.parametrize("files", [MOODLE, courses.blackboard()], ids=["moodle", "blackboard"])
def test_students_data_is_never_read_wherever_the_backup_lies_and_whatever_it_lacks(files):
    beside = opened(inside("old/", files) | {"note.txt": "A note"})
    assert (beside.has_personal_data, len(beside.members) > 4, "SECRET" in repr(beside)) == (True, True, False)
    for lost in files:
        try:
            found = repr(opened({name: content for name, content in files.items() if name != lost}))
        except UnreadableError as error:
            found = str(error)
        assert "SECRET" not in found


def test_a_damaged_activity_and_a_file_that_was_left_out_fail_alone():
    files = {name: content for name, content in MOODLE.items() if content != b"film"}
    package = opened(files | {"activities/page_1/page.xml": "<activity><page>"})
    failed = [each.title or each.filename for each in package.members if each.error]
    assert (failed, len(package.members)) == (["Friction", "力.mp4"], 15)


def test_a_backup_from_moodle_1_is_refused():
    with pytest.raises(UnreadableError, match=r"Moodle 1\.9"):
        opened({"moodle.xml": "<MOODLE_BACKUP/>", "user_files/1/f1.jpg": "SECRET"})


def test_a_canvas_course_gives_each_thing_once():
    package = opened(courses.canvas())
    found = rows(package)
    assert "damaged" in found.pop(-3)[2]
    assert found == [
        ("Week 1", "Cells", "A membrane"),
        ("Week 1", "Quiz", "Ten minutes"),
        ("Week 1 > Test", None, "What is a cell?"),
        ("Week 1 > Test", None, "Match the organs."),
        ("Week 1", "Draw", "Draw a leaf"),
        ("Test", None, "Name a tissue."),
        (None, "Debate", "Are viruses alive?"),
        (None, "Atlas", ""),
        (None, "Syllabus", "Two terms"),
        ("Boards", "photo.jpg", "photo"),
    ]


def test_a_qti_package_keeps_questions_that_differ_only_in_their_pictures():
    asked = "<assessmentItem><itemBody><p>What is shown?<img src='a.png'/></p></itemBody></assessmentItem>"
    listed = "".join(resource(name, f"{name}.xml", "imsqti_item_xmlv2p1", '<file href="a.png"/>') for name in "ab")
    package = opened({"imsmanifest.xml": manifest("", listed), "a.xml": asked, "b.xml": asked, "a.png": "picture"})
    assert [(each.is_question, each.document.text) for each in package.members] == [(True, "What is shown?")] * 2


def test_a_blackboard_archive_gives_its_content_and_tests():
    package = opened(courses.blackboard())
    assert (package.title, package.members[0].name, package.members[1].filename) == ("Chemistry", "_2_1", "lab.txt")
    assert rows(package) == [
        ("Unit 1", "Acids", "They are sour"),
        ("Unit 1", "Lab", "Wear goggles"),
        ("Test", None, "What is pH?"),
        (None, None, "Why titrate?"),
        (None, "Talk", "On salts"),
    ]


def test_scorm_gives_the_pages_behind_its_launcher_and_nothing_of_its_player():
    page = "<title>Урок</title><p>Сила трения мешает движению тела по поверхности.</p>".encode("cp1251")
    parts = ("api.js", "logo.png", "voice.mp3", "scormdriver/goodbye.html")
    package = opened(scorm({"index.html": PLAYER, "1/a.html": page, "film.mp4": "film"} | dict.fromkeys(parts, "x")))
    assert rows(package) == [
        (None, "Урок", "Сила трения мешает движению тела по поверхности."),
        (None, "film.mp4", "film"),
    ]
    empty = opened(scorm({"index.html": PLAYER}))
    assert (empty.title, empty.members, "Only its titles" in empty.notice) == ("Science", (), True)


def test_a_manifest_s_addresses_are_found_as_a_browser_on_windows_would():
    items = item("Unit", inner=item("Light", "a") + item("Gone", "b"))
    listed = '<resource identifier="a" xml:base="Pages/" href="My%20Light.HTML?x=1"/>' + resource("b", "../b.html")
    found = rows(opened({"imsmanifest.xml": manifest(items, listed), "pages/my light.html": "Rays"}))
    assert found == [("Unit", "Light", "Rays"), ("Unit", "Gone", "The package lacks its file ../b.html.")]


def _shape(text, kind="text"):
    return {"accType": kind, "data": {"vectorData": {"altText": text}}}


_BLOCKS = [{"paragraph": "<p>Ice melts</p>"}, {"title": "CONTINUE", "completeHint": "Go on"}]
_BLOCKS += [{"title": "At what heat?", "answers": [{"title": "0"}, {"title": "100"}]}]
_LESSONS = {"course": {"lessons": [{"title": "Ice", "items": _BLOCKS}]}}
_QUIZ = {"d": {"sl": {"g": [{"S": [{"D": {"a": "<p>Why?</p>"}, "C": {"chs": [{"t": {"a": "Heat"}}]}}]}]}}}
_DECK = {"s": [{"t": "Ice", "x": "Ice\r\nIt melts", "n": "Show it"}, {"s": "data/quiz1.js"}]}
AUTHORED = {
    "rise": {"scormcontent/index.html": f'deserialize("{packed(_LESSONS)}")'},
    "storyline": {
        "html5/data/js/data.js": provided({"scenes": [{"slides": [{"html5url": "html5/data/js/a.js"}]}]}),
        "html5/data/js/a.js": provided(
            {"title": "Ice", "objects": [_shape('It\'s "cold"'), _shape("Rectangle 1"), _shape("Next", "button")]}
        ),
    },
    "old storyline": {"story_content/frame.xml": '<bwFrame><slidelink displaytext="Ice"/></bwFrame>'},
    "ispring": {
        "res/data/player.js": "",
        "res/index.html": f'var presInfo = "{packed(_DECK, deflated=True)}";',
        "res/data/quiz1.js": f'var quizInfo = "{packed(_QUIZ)}";',
    },
    "adapt": {
        "course/en/contentObjects.json": '[{"_id": "p", "title": "Ice"}]',
        "course/en/articles.json": '[{"_id": "a", "_parentId": "p"}]',
        "course/en/blocks.json": '[{"_id": "b", "_parentId": "a"}]',
        "course/en/components.json": '[{"_parentId": "b", "body": "It melts", "instruction": "Click"}]',
    },
}


@pytest.mark.parametrize(
    ("tool", "texts"),
    [
        ("rise", ["Ice melts", "At what heat?\nA. 0\nB. 100"]),
        ("storyline", ['Ice\nIt\'s "cold"']),
        ("old storyline", ["Ice"]),
        ("ispring", ["Ice\nIt melts\nShow it", "Why?\nA. Heat"]),
        ("adapt", ["It melts"]),
    ],
)
def test_an_authoring_tool_s_words_come_from_its_data(tool, texts):
    assert [text.strip() for *_, text in rows(opened(scorm({"index.html": PLAYER} | AUTHORED[tool])))] == texts


def test_one_h5p_exercise_is_a_document_without_the_player_s_strings():
    content = {
        "questions": ["<p>*Mars/Ares:red* is fourth.</p>"],
        "text": "Fill in",
        "checkAnswer": "Check",
        "confirmCheck": {"header": "Finish?", "body": "Sure?"},
        "riddle": "Which is red?",
        "answer": "Your answer",
    }
    declared = [{"name": "riddle", "type": "text"}, {"name": "answer", "type": "text", "common": True}]
    files = h5p("Blanks", content) | {"H5P.Blanks-1.0/semantics.json": json.dumps(declared)}
    assert opened(files).text == "Planets\nFill in\nMars is fourth.\nWhich is red?"


def test_an_h5p_book_gives_its_chapters_and_questions():
    asked = activity("MultiChoice", "q", answers=[{"text": "Mars"}, {"text": "Venus"}], question="Which is red?")
    parts = [
        activity("AdvancedText", "t", text="<p>Four are rocky</p>"),
        activity("QuestionSet", "s", questions=[asked]),
    ]
    chapter = activity("Column", "c", "Inner planets", content=[{"content": part} for part in parts])
    package = opened(h5p("InteractiveBook", {"chapters": [chapter], "read": "Read"}))
    assert [each.name for each in package.members] == ["c", "q"]
    assert rows(package) == [
        (None, "Inner planets", "Four are rocky"),
        ("Inner planets", None, "Which is red?\nA. Mars\nB. Venus"),
    ]


_KEYS = (
    "text question answers choices chapters library params metadata title summaries course lessons items s x d".split()
)
_LEAVES = st.none() | st.integers() | st.sampled_from(["a", "<p>", "*a*", "H5P.MultiChoice 1.0", "H5P.SingleChoiceSet"])
_JSON = st.recursive(
    _LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS), inner)
)


@given(_JSON, st.sampled_from(["MultiChoice", "SingleChoiceSet", "InteractiveBook", "Summary", "Blanks"]))
def test_json_of_any_shape_is_read(value, kind):
    found = opened(h5p(kind, value))
    assert isinstance(found, Document) or found.members
    data = {"scormcontent/index.html": f'"{packed({"course": value})}"', "html5/data/js/data.js": provided(value)}
    data |= dict.fromkeys(inside("adapt/", AUTHORED["adapt"]), json.dumps(value))
    assert not any(each.error for each in opened(scorm(data | {"index.html": PLAYER})).members)


@given(st.sampled_from([MOODLE, courses.canvas(), courses.blackboard(), *map(scorm, AUTHORED.values())]), st.data())
def test_whatever_is_taken_out_of_a_course_it_is_read_or_refused_and_tells_no_secret(files, data):
    name = data.draw(st.sampled_from([name for name, content in files.items() if isinstance(content, str)]))
    pieces = re.split(r'(<(?:\w+)>[^<]*</\w+>| \w+="[^"]*"|[\w+/]{20})', files[name])
    lost = data.draw(st.sets(st.integers(0, len(pieces)), max_size=3))
    changed = "".join(piece for number, piece in enumerate(pieces) if number not in lost)
    try:
        package = opened(zipped(files | {name: changed}))
    except UnreadableError:
        return
    assert all(each.document or each.error for each in package.members)
    assert not any("SECRET" in (each.filename or "") for each in package.members)
