"""Each format, small and large: the time to read it, and from an upload to its last label."""

import json
import time
import zipfile
from contextlib import closing
from html import escape
from itertools import batched, chain, count, cycle, islice

from benchmarks.bench import EMBEDDED
from benchmarks.report import table
from lessontag.reading.whole import WholeReader
from lessontag.settings import Settings
from tests import documents
from tests.reading import courses

_SIZES = (10, 1000, 10_000)  # paragraphs
_A_PAGE = 10


def _pages(lines):
    return ["\n".join(some) for some in batched(lines, _A_PAGE, strict=False)]


def _zip(files):
    return documents.zipped(files, zipfile.ZIP_DEFLATED)


def _joined(template, separator="\n\n", around="{}"):
    def make(lines):
        stamps = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in count())
        parts = (template.format(line, n=n, at=at) for n, line, at in zip(count(1), lines, stamps, strict=False))
        return around.replace("{}", separator.join(parts)).encode()

    return make


def _whole(make):
    return lambda lines: make("\n".join(lines))


def _backup(lines):
    pages = [("page", f"Page {n}", f"<content>{escape(page)}</content>") for n, page in enumerate(_pages(lines))]
    return courses.tarred(courses.moodle(pages))


def _content_package(metadata):
    def make(lines):
        files = {f"page{n}.html": documents.html(page) for n, page in enumerate(_pages(lines))}
        items, resources = ("".join(each(name, name) for name in files) for each in (courses.item, courses.resource))
        return _zip(files | {"imsmanifest.xml": courses.manifest(items, resources, f"<schema>{metadata}</schema>")})

    return make


def _h5p(lines):
    panels = [{"title": "Panel", "content": courses.activity("AdvancedText", "t", text=page)} for page in _pages(lines)]
    return _zip(courses.h5p("Accordion", {"panels": panels}))


_MOODLE_QUESTION = '<question type="essay"><questiontext format="html"><text>{}</text></questiontext></question>'
_MAKERS = {
    "Word": ("a.docx", _whole(documents.word)),
    "PowerPoint": ("a.pptx", lambda lines: documents.slides("\n".join(p.replace("\n", " ") for p in _pages(lines)))),
    "Excel": ("a.xlsx", _whole(documents.sheet)),
    "OpenDocument": ("a.odt", _whole(documents.opendocument)),
    "PDF": ("a.pdf", lambda lines: documents.pdf(*_pages(lines))),
    "RTF": ("a.rtf", _whole(documents.rtf)),
    "EPUB": ("a.epub", _whole(documents.epub)),
    "HTML": ("a.html", _whole(documents.html)),
    "Markdown": ("a.md", _joined("{}")),
    "Plain text": ("a.txt", _joined("{}")),
    "SRT": ("a.srt", _joined("{n}\n{at},000 --> {at},900\n{}")),
    "VTT": ("a.vtt", _joined("{at}.000 --> {at}.900\n{}", around="WEBVTT\n\n{}")),
    "LaTeX": ("a.tex", _joined("{} $x^{n}$", around="\\documentclass{article}\\begin{document}{}\\end{document}")),
    "Notebook": (
        "a.ipynb",
        lambda lines: json.dumps({"cells": [{"cell_type": "markdown", "source": each} for each in lines]}).encode(),
    ),
    "Moodle backup": ("a.mbz", _backup),
    "Common Cartridge": ("a.imscc", _content_package("IMS Common Cartridge")),
    "SCORM": ("a.zip", _content_package("ADL SCORM")),
    "H5P": ("a.h5p", _h5p),
    "Zip": ("a.zip", lambda lines: _zip({f"{n}.txt": page for n, page in enumerate(_pages(lines))})),
    "Moodle XML": ("a.xml", _joined(_MOODLE_QUESTION, "", "<quiz>{}</quiz>")),
    "GIFT": ("a.gift", _joined("::Q{n}:: {} {{=yes ~no}}")),
    "Aiken": ("a.txt", _joined("{}\nA. yes\nB. no\nANSWER: A")),
    "QTI": ("a.xml", lambda lines: courses.qti(*lines).encode()),
    "Question table": ("a.csv", _joined("{},yes,no,A", "\n", "Question,A,B,Answer\n{}")),
}


def run(bench):
    sizes = [bench.scaled(size) for size in _SIZES]
    words = cycle(
        word for word in chain.from_iterable(map(str.split, bench.texts["en"])) if word.isascii() and word.isalpha()
    )
    rows = []
    with closing(WholeReader(Settings())) as reader, bench.lessontag(EMBEDDED) as client:
        for name, (filename, make) in _MAKERS.items():
            reading, uploading = [], []
            for size in (sizes[0], *sizes):  # the first loads the reader's libraries
                lines = [" ".join(islice(words, 25)) for _ in range(size)]
                (path := bench.folder / filename).write_bytes(content := make(lines))
                started = time.perf_counter()
                text = reader.read(path).text
                reading.append((time.perf_counter() - started) * 1000)
                assert lines[-1] in text, f"{name} lost its last paragraph"
                started = time.perf_counter()
                client.labelled(client.post_file(filename, content), pause=0.005 if size == sizes[0] else 0.05)
                uploading.append((time.perf_counter() - started) * 1000)
            rows.append([name, *reading[1:], f"{reading[-1] / reading[-2]:.1f}×", *uploading[1:]])
    table(
        "Formats, ms",
        f"One run each, on files of so many 25-word English paragraphs. A page, slide or member holds {_A_PAGE}, and a "
        "question one. Reading is as `lessontag text` does it, start-up apart. An upload is timed on the embedded "
        "service, until the file and all its members are tagged.",
        ["Format", *(f"Read {size:,}" for size in sizes), "Last ratio", *(f"Upload {size:,}" for size in sizes)],
        rows,
    )
