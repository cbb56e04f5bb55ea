"""Small course packages of each kind, as their files. Whatever belongs to a student holds the word SECRET."""

import base64
import hashlib
import io
import json
import tarfile
import zlib
from html import escape


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (info := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return file.getvalue()


def _fields(**fields):
    return "".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in fields.items())


def moodle(activities, files=(), questions=""):
    """Activities are (kind, title, XML), numbered from 1; files are (activity, component/area, path, content)."""
    found, listed, pool = {}, "", ""
    for number, (kind, title, body) in enumerate(activities, 1):
        folder = f"activities/{kind}_{number}"
        own = _fields(moduleid=number, sectionid=7, modulename=kind, title=title, directory=folder)
        listed += f"<activity>{own}</activity>"
        found[f"{folder}/{kind}.xml"] = f'<activity contextid="{number}"><{kind}>{body}</{kind}></activity>'
        found[f"{folder}/grades.xml"] = "<activity_gradebook><feedback>SECRET</feedback></activity_gradebook>"
    for context, area, path, content in files:
        data = content.encode() if isinstance(content, str) else content
        digest, (component, filearea), (folder, _, name) = (
            hashlib.sha1(data).hexdigest(),
            area.split("/"),
            path.rpartition("/"),
        )
        found[f"files/{digest[:2]}/{digest}"] = data
        own = _fields(contenthash=digest, contextid=context, component=component, filearea=filearea, itemid=0)
        pool += f"<file>{own}{_fields(filepath=f'{folder}/', filename=name, author='SECRET')}</file>"
    course = _fields(shortname="7А", fullname="Физика", summary="<p>Год</p>", summaryformat=1)
    return found | {
        "course/course.xml": f"<course>{course}</course>",
        "files.xml": f"<files>{pool}</files>",
        "moodle_backup.xml": "<moodle_backup><information><original_course_contextid>0</original_course_contextid>"
        f"<contents><activities>{listed}</activities><sections><section>"
        f"{_fields(sectionid=7, directory='sections/section_7')}</section></sections></contents></information>"
        "</moodle_backup>",
        "questions.xml": f"<question_categories>{questions}</question_categories>",
        "roles.xml": "<roles_definition/>",
        "sections/section_7/section.xml": f"<section>{_fields(name='Forces', summary='Pushes and pulls')}</section>",
        "users.xml": "<users><user><lastname>SECRET</lastname></user></users>",
    }


def moodle_course():
    work = _fields(name="SECRET", intro="SECRET", content="SECRET", message="SECRET", title="SECRET")
    activities = [
        ("page", "Friction", _fields(intro="$@NULL@$", content="<p>Rough <b>surfaces</b></p>", contentformat=1)),
        ("resource", "Worksheet", _fields(intro="Print it")),
        ("folder", "Films", ""),
        (
            "assign",
            "Essay",
            f"<intro>Describe a lever</intro><submissions><submission>{work}</submission></submissions>",
        ),
        ("forum", "Talk", f"<intro>Ask here</intro><discussions><discussion>{work}</discussion></discussions>"),
        (
            "book",
            "Reader",
            f'<chapters><chapter id="5">{_fields(title="Mass", content="In kilograms")}</chapter></chapters>',
        ),
        (
            "lesson",
            "Steps",
            f'<pages><page id="1">{_fields(qtype=20, title="Weight", contents="A force")}</page>'
            f'<page id="2">{_fields(qtype=3, title="Unit", contents="Measured in?")}<answers><answer>'
            f"<answer_text>newtons</answer_text><attempts><attempt>{work}</attempt></attempts></answer></answers></page>"
            f'<page id="3">{_fields(qtype=21, title="End of branch")}</page></pages>',
        ),
        (
            "glossary",
            "Terms",
            f"<entries><entry>{_fields(concept='Inertia', definition='Keeping on', teacherentry=1)}</entry>"
            f"<entry>{_fields(concept='SECRET', definition='SECRET', teacherentry=0)}</entry></entries>",
        ),
        ("wiki", "Notes", f"<subwikis><subwiki><pages><page>{work}</page></pages></subwiki></subwikis>"),
        ("diary", "A plugin", f"<intro>Write daily</intro><days><day>{work}</day></days>"),
        ("label", "", "<intro></intro>"),
        ("scorm", "Module", ""),
    ]
    files = [
        (1, "mod_page/content", "/icon.png", "picture"),
        (2, "mod_resource/content", "/рычаг.txt", "Рычаг"),
        (3, "mod_folder/content", "/week 1/力.mp4", "film"),
        (3, "mod_folder/content", "/copy.txt", "Рычаг"),
        (4, "assignsubmission_file/submission_files", "/SECRET.txt", "SECRET 1"),
        (4, "assignfeedback_file/feedback_files", "/SECRET.txt", "SECRET 2"),
        (5, "mod_forum/attachment", "/SECRET.txt", "SECRET 3"),
        (7, "mod_lesson/essay_answers", "/SECRET.txt", "SECRET 4"),
        (8, "mod_glossary/attachment", "/SECRET.txt", "SECRET 5"),
        (10, "mod_diary/content", "/SECRET.txt", "SECRET 6"),
        (0, "question/response_attachments", "/SECRET.txt", "SECRET 7"),
        (0, "course/legacy", "/moddata/assignment/SECRET.txt", "SECRET 8"),
        (12, "mod_scorm/package", "/module.zip", "package"),
        (12, "mod_scorm/content", "/index.html", "its unpacked copy"),
    ]
    asked = _fields(parent=0, name="Speed", questiontext="How fast?", qtype="essay", stamp="s1")
    bank = f'<question_category id="1"><name>Motion</name><questions><question id="1">{asked}</question></questions>'
    return moodle(activities, files, f"{bank}</question_category>")


def manifest(items, resources, metadata=""):
    return (
        '<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" '
        f'xmlns:bb="http://www.blackboard.com/content-packaging/"><metadata>{metadata}</metadata><organizations>'
        f"<organization><title>Science</title>{items}</organization></organizations>"
        f"<resources>{resources}</resources></manifest>"
    )


def item(title, resource="", inner=""):
    return f'<item identifierref="{resource}"><title>{title}</title>{inner}</item>'


def resource(name, href, kind="webcontent", inner=""):
    return f'<resource identifier="{name}" type="{kind}" href="{href}">{inner}</resource>'


def qti(*texts, around="assessment"):
    shown = (
        f"<item><presentation><material><mattext>{text}</mattext></material></presentation></item>" for text in texts
    )
    return f'<questestinterop><{around} title="Test">{"".join(shown)}</{around}></questestinterop>'


def canvas():
    extra = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = (
        resource("icon", "web_resources/my%20icon.png"),
        resource("photo", "web_resources/Boards/photo.jpg"),
        resource("p", "wiki_content/cells.html"),
        resource(
            "q", "q/assessment_qti.xml", "imsqti_xmlv1p2/imscc_xmlv1p1/assessment", '<dependency identifierref="m"/>'
        ),
        resource("m", "q/assessment_meta.xml", extra, '<file href="non_cc_assessments/q.xml.qti"/>'),
        resource("bank", "non_cc_assessments/bank.xml.qti", extra),
        resource("t", "t.xml", "imsdt_xmlv1p1"),
        resource("news", "news.xml", "imsdt_xmlv1p1", '<dependency identifierref="news_meta"/>'),
        resource("news_meta", "news_meta.xml", extra),
        resource("a", "a/assignment.xml", "assignment_xmlv1p0"),
        resource("a_fallback", "a/a.html", inner='<variant identifierref="a"/>'),
        resource("w", "w.xml", "imswl_xmlv1p1"),
        resource("broken", "broken.xml", "imsdt_xmlv1p1"),
        resource("s", "course_settings/syllabus.html", extra, '<file href="course_settings/course_settings.xml"/>'),
    )
    items = item("Week 1", inner=item("Cells", "p") + item("Quiz", "q") + item("Draw", "a_fallback"))
    return {
        "imsmanifest.xml": manifest(items, "".join(resources), "<schema>IMS Common Cartridge</schema>"),
        "web_resources/my icon.png": "icon",
        "web_resources/Boards/photo.jpg": "photo",
        "wiki_content/cells.html": '<title>cells</title><p>A membrane<img src="%24IMS%24/my%20icon.png?x=1"></p>',
        "q/assessment_qti.xml": qti("What is a cell?"),
        "q/assessment_meta.xml": "<quiz><description>Ten minutes</description></quiz>",
        "non_cc_assessments/q.xml.qti": qti("What is a cell?", "Match the organs."),
        "non_cc_assessments/bank.xml.qti": qti("What is a cell?", "Name a tissue.", around="objectbank"),
        "t.xml": "<topic><title>Debate</title><text>Are viruses alive?</text></topic>",
        "news.xml": "<topic><title>SECRET is ill</title></topic>",
        "news_meta.xml": "<topicMeta><type>announcement</type></topicMeta>",
        "a/assignment.xml": "<assignment><title>Draw</title><text>Draw a leaf</text></assignment>",
        "a/a.html": "<p>Draw a leaf</p>",
        "w.xml": '<webLink><title>Atlas</title><url href="https://example.org"/></webLink>',
        "broken.xml": "<topic>",
        "course_settings/syllabus.html": "<title>Syllabus</title>Two terms",
        "course_settings/course_settings.xml": "<course/>",
    }


def blackboard():
    def content(number, title, text="", more=""):
        return f'<CONTENT id="_{number}_1"><TITLE value="{title}"/><BODY><TEXT>{text}</TEXT></BODY>{more}</CONTENT>'

    threads = "<MESSAGETHREADS><MSG><TITLE value='SECRET'/><TEXT>SECRET</TEXT></MSG></MESSAGETHREADS>"
    parts = [
        ("course/x-bb-coursesetting", '<COURSE><TITLE value="Chemistry"/></COURSE>'),
        ("resource/x-bb-document", content(2, "Acids", "&lt;p&gt;They are sour&lt;/p&gt;")),
        ("resource/x-bb-document", content(3, "Lab", more="<FILES><FILE><NAME>/xid-9_1</NAME></FILE></FILES>")),
        ("resource/x-bb-document", content(4, "SECRET", "SECRET", '<FLAGS><ISGROUPCONTENT value="true"/></FLAGS>')),
        ("assessment/x-bb-qti-test", qti("What is pH?")),
        (
            "assessment/x-bb-pool",
            "<POOL><QUESTION_ESSAY><BODY><TEXT>Why titrate?</TEXT></BODY></QUESTION_ESSAY></POOL>",
        ),
        (
            "resource/x-bb-discussionboard",
            f'<FORUM id="_7_1"><TITLE value="Talk"/><DESCRIPTION><TEXT>On salts</TEXT></DESCRIPTION>{threads}</FORUM>',
        ),
        ("course/x-bb-user", "<USERS>SECRET</USERS>"),
        ("course/x-bb-gradebook", "<GRADEBOOK>SECRET xid-8_1</GRADEBOOK>"),
    ]
    named = {f"res{number:05}": part for number, part in enumerate(parts, 1)}
    listed = (
        f'<resource identifier="{n}" bb:file="{n}.dat" xml:base="{n}" type="{k}"/>' for n, (k, _) in named.items()
    )
    items = item("Unit 1", inner=item("--TOP--", inner=item("Acids", "res00002") + item("Lab", "res00003")))
    return {f"{name}.dat": xml for name, (_, xml) in named.items()} | {
        "imsmanifest.xml": manifest(items, "".join(listed)),
        "csfiles/home_dir/lab__xid-9_1.txt": "Wear goggles",
        "csfiles/home_dir/lab__xid-9_1.txt.xml": "<lom/>",
        "csfiles/home_dir/SECRET__xid-8_1.txt": "SECRET",
        "res00009/attempt/SECRET.txt": "SECRET",
    }


def scorm(files, launcher="index.html"):
    return {"imsmanifest.xml": manifest(item("Science", "r"), resource("r", launcher))} | files


def packed(value, deflated=False):
    data = json.dumps(value).encode()
    return base64.b64encode(zlib.compress(data) if deflated else data).decode()


def provided(value):
    script = json.dumps(value).replace("\\", "\\\\").replace("'", "\\'")
    return f"window.globalProvideData('slide', '{script}');"


def h5p(kind, content):
    return {
        "h5p.json": json.dumps({"title": "Planets", "mainLibrary": f"H5P.{kind}"}),
        "content/content.json": json.dumps(content),
        f"H5P.{kind}-1.0/library.json": "{}",
    }


def activity(kind, name, title="Untitled", **params):
    return {"library": f"H5P.{kind} 1.0", "subContentId": name, "metadata": {"title": title}, "params": params}
