"""Plain archives, their names, their faults and the limits."""

import gzip
import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import NoTextError, UnreadableError
from lessontag.reading.package import Room
from lessontag.reading.packages import archive, containers
from tests import documents
from tests.documents import zipped
from tests.reading import courses
from tests.reading.courses import tarred
from tests.reading.unpacking import opened, rows

FILES = {"物理/урок 10.txt": "ten", "物理/урок 2.txt": "two", "a.py": "print(1)"}
PACKERS = [zipped, tarred, *(lambda files, mode=mode: tarred(files, mode) for mode in ("w", "w:bz2", "w:xz"))]


def legacy(names, encoding):
    """As Windows packs them: in its own code page, with no flag."""
    stand_ins = {chr(ord("G") + number) * len(name.encode(encoding)): name for number, name in enumerate(names)}
    data = zipped(dict.fromkeys(stand_ins, "text"))
    for stand_in, name in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode(encoding))
    return data


@pytest.mark.parametrize("pack", PACKERS)
def test_files_are_members_under_their_folders_whatever_the_archive_is_called(pack):
    junk = ("__MACOSX/物理/._a.txt", ".git/config", "物理/Thumbs.db", "~$a.docx", "lib/jquery.min.js")
    package = opened(pack(FILES | dict.fromkeys(junk, "junk")), "lesson.pdf")
    assert rows(package) == [("物理", "урок 10.txt", "ten"), ("物理", "урок 2.txt", "two"), (None, "a.py", "print(1)")]
    assert ({each.name for each in package.members}, package.has_personal_data) == (set(FILES), False)


def test_a_saved_page_comes_without_its_parts_and_a_lone_gzip_under_its_name():
    assert rows(opened({"a.html": "page", "a_files/logo.png": "logo"})) == [(None, "a.html", "page")]
    assert rows(opened(gzip.compress(b"text"), "урок.txt.gz")) == [(None, "урок.txt", "text")]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["练习.txt"]),
        ("gbk", ["第一章 有理数/教案.doc", "物理/运动.txt"]),
        ("big5", ["功課/練習.txt", "物理/運動.txt"]),  # 功 ends in the byte of a backslash
        ("cp866", ["урок.txt"]),
        ("cp866", ["8 класс/Задачи.txt", "Физика/Урок 1.txt"]),
        ("utf-8", ["урок/物理.txt"]),
    ],
)
def test_names_without_the_flag_are_decoded(encoding, names):
    for named in (None, encoding):
        assert {each.name for each in opened(legacy(names, encoding), encoding=named).members} == set(names)


def test_the_caller_s_encoding_is_used_for_names():
    assert opened(legacy(["урок.txt"], "koi8-r"), encoding="koi8-r").members[0].name == "урок.txt"
    with pytest.raises(UnreadableError, match="no text encoding called"):
        opened(legacy(["урок.txt"], "cp866"), encoding="nothing")


@pytest.mark.parametrize("make", [documents.word, documents.sheet, documents.opendocument, documents.epub])
def test_a_document_is_no_package_even_misnamed_or_cut_short(make):
    assert (opened(make("text")), opened(make("text")[:-30])) == (None, None)


def test_other_files_are_left_to_other_readers_or_refused_by_name():
    assert [opened(data) for data in (b"", b"PK", b"BZh is a word", bytes(600))] == [None] * 4
    for data, kind in ((b"Rar!\x1a\x07\x01\x00", "RAR"), (b"7z\xbc\xaf\x27\x1c", "7z")):
        with pytest.raises(UnreadableError, match=f"{kind} archive, an unsupported"):
            opened(data)
    with pytest.raises(NoTextError):
        opened({"project.json": "{}"}, "game.sb3")


def test_a_bad_entry_fails_alone_and_no_path_is_followed():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as made:
        for name in ("../out.txt", "/abs\\good.txt", "damaged.txt", "link.txt", "locked.txt", "odd.txt"):
            made.writestr(name, name.upper())
        made.getinfo("link.txt").external_attr = 0o120777 << 16
        made.getinfo("locked.txt").flag_bits |= 1
        made.getinfo("odd.txt").compress_type = 9
    found = [text for *_, text in rows(opened(file.getvalue().replace(b"DAMAGED", b"CHANGED")))]
    causes = ["outside", "GOOD", "damaged", "link", "encrypted", "unsupported method"]
    assert [cause in text for cause, text in zip(causes, found, strict=True)] == [True] * 6


def test_a_tar_s_links_are_not_followed(tmp_path):
    (private := tmp_path / "private").write_text("private")
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as made:
        info = tarfile.TarInfo("link.xml")
        info.type, info.linkname = tarfile.SYMTYPE, str(private)
        made.addfile(info)
    assert "links are not followed" in opened(file.getvalue()).members[0].error


def test_an_archive_under_a_password_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as made:
        made.writestr("a.txt", "text")
        made.getinfo("a.txt").flag_bits |= 1
    with pytest.raises(UnreadableError, match="encrypted"):
        opened(file.getvalue())


@pytest.mark.parametrize("data", [zipped(FILES)[:-30], tarred(FILES)[:-4], tarred({"a": "a", "b": "b"}, "w")[:1024]])
def test_an_archive_that_is_cut_short_is_refused_whole(data):
    with pytest.raises(UnreadableError, match="cut short"):
        opened(data)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("files", [FILES, courses.moodle_course(), courses.canvas()], ids=["plain", "moodle", "canvas"])
@pytest.mark.parametrize(
    ("room", "cause"), [(Room(members=2), "too many members"), (Room(bytes=12), "too large"), (Room(depth=0), "nested")]
)
def test_a_limit_refuses_the_whole_package(pack, files, room, cause):
    with pytest.raises(UnreadableError, match=cause):
        opened(pack(files), room=room)


def test_entries_parsed_files_and_a_lone_gzip_have_limits(monkeypatch):
    with pytest.raises(UnreadableError, match="too large"):
        opened(gzip.compress(bytes(5000)), room=Room(bytes=4000))
    monkeypatch.setattr(archive, "MOST_PARSED_MB", 1)
    assert "limit is 1 MB" in opened(courses.scorm({"index.html": "a" * (2 << 20)})).members[0].error
    monkeypatch.setattr(containers, "MOST_ENTRIES", 2)
    for pack in (zipped, tarred):
        with pytest.raises(UnreadableError, match="too many entries"):
            opened(pack(FILES))


def test_an_entry_gives_no_more_than_it_declares():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as made:
        made.writestr("a.txt", bytes(1 << 20))
        made.getinfo("a.txt").file_size = 10
    assert "damaged" in opened(file.getvalue(), room=Room(bytes=100)).members[0].error


_NAMES = st.lists(st.text("ab 1яё物理", min_size=1, max_size=4), min_size=1, max_size=3).map(
    lambda x: "/".join(x) + ".txt"
)


@given(st.dictionaries(_NAMES, st.text("ab\n", max_size=600), min_size=1, max_size=5), st.sampled_from(PACKERS[:3]))
def test_every_file_comes_back_under_its_name(files, pack):
    assert {each.name: each.document.text for each in opened(pack(files)).members} == files


_SOUND = [*(pack(FILES) for pack in PACKERS), zipped(courses.canvas(), zipfile.ZIP_DEFLATED)]


@given(st.sampled_from(_SOUND), st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=6))
def test_any_damage_gives_members_or_a_refusal(sound, changes):
    data = bytearray(sound)
    for place, byte in changes:
        data[int(place * len(data))] = byte
    try:
        package = opened(bytes(data))
    except UnreadableError:
        return
    assert package is None or all(each.document or each.error for each in package.members)
