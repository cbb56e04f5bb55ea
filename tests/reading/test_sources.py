"""Subtitles, LaTeX, notebooks, slide notes, and files under the wrong name."""

import io
import json
from contextlib import suppress
from email.message import EmailMessage

import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import NoTextError, UnreadableError
from lessontag.reading.exams.splitting import split_exam
from lessontag.reading.formats import read_document, read_file
from lessontag.reading.request import Request
from tests.lessons import EN, RU, ZH

SRT = "1\n00:00:01,000 --> 00:00:02,500\n<i>Свет идёт</i>\n\n2\n00:00:03,000 --> 00:00:04,000\nпо прямой.\nВсегда ли?\n"
VTT = (
    "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nopening\n00:01.000 --> 00:02.000 align:start\n"
    "<v Teacher>Light <00:01.500><c>travels</c>\n\nNOTE check this\n\nsecond-cue\n00:02.000 --> 00:04.000\n"
    "Light travels\nin lines &amp; waves.\n"
)
LATEX = r"""\documentclass{exam}
\usepackage{tikz} \newcommand{\R}{\mathbb{R}}
\title{Forces test}
\begin{document}\maketitle
\section*{Part A} % not printed
Answer \textbf{all}
questions.\label{top} \input{/etc/hostname}\includegraphics[width=3cm]{cart.png}
\begin{tikzpicture}\draw (0,0) -- (1,1);\end{tikzpicture}
\begin{questions}
\question[2] What is $v = \frac{s}{t}$ called?
\begin{choices}\choice mass \CorrectChoice speed\end{choices}
\question Calculate:\begin{enumerate}\item $\alpha^2$ \item 5\% of 20\end{enumerate}
\end{questions}
\begin{lstlisting}
x = 1 % 2
\end{lstlisting}
\end{document} notes to self"""
CELLS = [
    {"cell_type": "markdown", "source": ["# Loops\n", "A **loop** repeats. ![x](data:image/png;base64,iVBORw0KGgo=)"]},
    {"cell_type": "code", "source": "if a<b:\n  print(a)", "outputs": [{"data": {"image/png": "iVBORw0KGgo="}}]},
]
NOTEBOOK = json.dumps({"cells": CELLS, "nbformat": 4})
WORD_XML = (
    '<?xml version="1.0"?><w:wordDocument xmlns:w="urn:w"><w:body><w:p><w:r><w:t>速</w:t></w:r><w:r><w:t>度</w:t>'
    "<w:binData>AAAA</w:binData></w:r></w:p><w:p><w:r><w:t>路程</w:t></w:r></w:p></w:body></w:wordDocument>"
)
GLOSSARY = (
    '<?xml version="1.0"?><GLOSSARY><INFO><NAME>Термины</NAME><INTRO></INTRO><ENTRIES><ENTRY><CONCEPT>Сила</CONCEPT>'
    "<DEFINITION>&lt;p&gt;Мера действия&lt;/p&gt;</DEFINITION><FORMAT>1</FORMAT></ENTRY></ENTRIES></INFO></GLOSSARY>"
)
SAMPLES = {
    "glossary.xml": (GLOSSARY, "Термины\n\nСила\nМера действия"),
    "a.srt": (SRT, "Свет идёт по прямой.\nВсегда ли?"),
    "a.vtt": (VTT, "Light travels in lines & waves."),
    "a.tex": (
        LATEX,
        "Forces test\n\nPart A\nAnswer all questions.\n1. What is v = s/t called?\nA. mass\nB. speed\n"
        "2. Calculate:\n(1) α^2\n(2) 5% of 20\nx = 1 % 2",
    ),
    "a.ipynb": (NOTEBOOK, "Loops\nA loop repeats.\nif a<b:\nprint(a)"),
    "a.xml": (WORD_XML, "速度\n路程"),
    "a.html": ("<!-- saved from a site -->\n<html><p>Ток <b>течёт</b>", "Ток течёт"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_gives_its_text_under_any_name_and_as_windows_saves_it(name):
    source, text = SAMPLES[name]
    for given_name, encoding in ((name, "utf-8"), ("download", "utf-8-sig"), ("a.txt", "utf-16"), ("a.doc", "utf-8")):
        assert read_document(source.replace("\n", "\r\n").encode(encoding), given_name).text == text


def test_a_latex_paper_splits_into_its_questions():
    assert [each.number for each in split_exam(read_document(LATEX.encode(), "a.tex"), split=True)] == ["1", "2"]


@given(st.sampled_from(sorted(SAMPLES)), st.floats(0, 1), st.integers(0, 40), st.text('{}[]\\$%<>"\n-:0', max_size=4))
def test_a_damaged_source_gives_text_or_a_refusal(name, where, removed, inserted):
    source = SAMPLES[name][0]
    place = int(where * len(source))
    with suppress(UnreadableError):
        assert read_document(f"{source[:place]}{inserted}{source[place + removed :]}".encode(), name).text.strip()


def test_a_slide_s_notes_are_read_with_it():
    deck = pptx.Presentation()
    for body, notes in (("Cells", "Ask what they know"), ("Genes", "Show the model")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text, slide.notes_slide.notes_text_frame.text = body, notes
    deck.save(file := io.BytesIO())
    found = [(each.place.number, each.text) for each in read_document(file.getvalue(), "a.pptx").passages]
    assert found == [("1", "Cells\nAsk what they know"), ("2", "Genes\nShow the model")]


def test_a_web_archive_and_plain_text_are_read_under_a_word_file_s_name():
    archive = EmailMessage()
    archive.add_related(f"<p>{ZH.text}", "html", charset="gbk", cte="base64")
    assert read_document(archive.as_bytes(), "a.doc").text == ZH.text.replace("\n", " ")
    assert read_document(RU.text.encode("cp1251"), "a.doc").text == RU.text


@pytest.mark.parametrize(
    ("head", "name", "kind"),
    [
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "lesson", "a video"),
        (b"0&\xb2u\x8ef\xcf\x11", "lesson.wmv", "a video"),
        (b"ID3\3\0\0\0\0\x0f", "song.docx", "a sound recording"),
    ],
)
def test_a_film_of_any_size_is_told_from_its_opening(tmp_path, head, name, kind):
    with (path := tmp_path / "file").open("wb") as file:
        file.write(head)
        file.truncate(3 << 30)
    with pytest.raises(NoTextError, match=kind):
        read_file(Request(path, name, tmp_path))


@pytest.mark.parametrize("opening", ["", "ID3 tags hold a song's title. ", "BMW makes cars. ", "FLV is a format. "])
def test_text_is_not_taken_for_a_film(tmp_path, opening):
    (path := tmp_path / "file").write_text(opening + EN.text)
    assert read_file(Request(path, "lesson.mp4", tmp_path)).text == opening + EN.text
