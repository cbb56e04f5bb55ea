"""Blackboard's exports and archives. An archive also holds students' work, so only content items and tests are read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lessontag.errors import UnreadableError
from lessontag.reading.banks.qti import qti_questions
from lessontag.reading.banks.questions import question
from lessontag.reading.banks.wording import loose_text
from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.manifest import Manifest, Resource
from lessontag.reading.packages.members import kind_of, worded
from lessontag.reading.xml import stream_xml

_TESTS = ("assessment/x-bb-qti-test", "assessment/x-bb-qti-pool", "assessment/x-bb-qti-survey")
_STORED = re.compile(r"xid-\d+_\d+")  # a file of the course's content collection


def is_blackboard(manifest: Manifest) -> bool:
    return any("/x-bb-" in resource.kind for resource in manifest.resources.values())


def read_blackboard(archive: Archive, manifest: Manifest) -> Package:
    files: defaultdict[str, list[str]] = defaultdict(list)
    for path in archive.entries:
        if not path.startswith("csfiles/"):
            files[path.partition("/")[0]] += [path] * ("/" in path)
        elif path.endswith(".xml") and path.removesuffix(".xml") in archive.entries:
            continue  # that file's details
        elif stored := _STORED.search(path.rpartition("/")[2]):
            files[stored[0]].append(path)
    title = description = None
    members: list[Member] = []
    for resource, member in manifest.placed():
        if resource.kind == "course/x-bb-coursesetting":
            with suppress(UnreadableError):
                course = archive.xml(resource.href)
                title = next((each.get("value") for each in course.iterfind("TITLE")), None)
                description = loose_text(course.findtext("DESCRIPTION", ""))
        else:
            members += archive.alone(_members(archive, resource, member, files), member)
    return Package(tuple(members), title, description, has_personal_data=True)


def _members(archive: Archive, resource: Resource, member: Member, files: dict[str, list[str]]) -> Iterator[Member]:
    if resource.kind == "resource/x-bb-document":
        yield from _item(archive, resource, member, files)
    elif resource.kind in _TESTS:
        yield from qti_questions(archive.xml(resource.href))
    elif resource.kind == "assessment/x-bb-pool":  # the older form, which publishers' test generators still write
        for asked in archive.xml(resource.href).iterfind("*[BODY]"):
            is_offered = asked.tag in ("QUESTION_MULTIPLECHOICE", "QUESTION_MULTIPLEANSWER", "QUESTION_MATCH")
            options = (loose_text(each.text or "") for each in asked.iterfind("ANSWER/TEXT") if is_offered)
            yield question(loose_text(asked.findtext("BODY/TEXT", "")), options)
    elif resource.kind == "resource/x-bb-discussionboard":
        with archive.open(resource.href) as file:
            for forum, _ in stream_xml(file, ("FORUM", "MSG")):  # messages are dropped as they come
                if forum.tag == "FORUM" and (prompt := loose_text(forum.findtext("DESCRIPTION/TEXT", ""))):
                    title = next((each.get("value") for each in forum.iterfind("TITLE")), None)
                    yield worded(Member(f"forum {forum.get('id', title)}", title), prompt)


def _item(archive: Archive, resource: Resource, member: Member, files: dict[str, list[str]]) -> Iterator[Member]:
    root = archive.xml(resource.href)
    values = {each.tag: each.get("value", "") for each in (*root, *root.iterfind("FLAGS/*"))}
    if values.get("ISGROUPCONTENT") == "true":
        return
    html = root.findtext("BODY/TEXT", "")
    attached = _STORED.findall(" ".join(each.text or "" for each in root.iterfind("FILES/FILE/NAME")))
    paths = [
        path for key in (resource.base.strip("/"), *attached) for path in files.get(key, ()) if "/embedded/" not in path
    ]
    paths += [path for key in _STORED.findall(html) for path in files.get(key, ()) if kind_of(path) != "picture"]
    paths = [path for path in dict.fromkeys(paths) if kind_of(path) != "player"]
    title = values.get("TITLE") or member.title
    if title == "ultraDocumentBody":  # the folder around it has the title
        above, _, title = (member.section or "").rpartition(" > ")
        member = replace(member, section=above)
    # The manifest numbers its resources anew in each export.
    member, text = replace(member, name=root.get("id") or member.name, title=title), loose_text(html)
    if text or not (paths or values.get("ISFOLDER") == "true" or title == "--TOP--"):
        yield worded(member, text)
    for path in paths:
        filename = re.sub(r"__xid-\d+_\d+", "", path.rpartition("/")[2])
        if re.fullmatch(r"!(?:[\da-f]{2})+(\.\w+)?", filename):  # a name that is not ASCII is written in hex
            stem, dot, extension = filename[1:].partition(".")
            filename = bytes.fromhex(stem).decode(errors="replace") + dot + extension
        own = title if len(paths) == 1 and not text else None
        yield archive.file(path, Member(f"{member.name}/{filename}", own, filename=filename, section=member.section))
