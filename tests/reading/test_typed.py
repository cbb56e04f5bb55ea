"""Words and signs that LaTeX, Markdown, notebooks and subtitles must keep."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import NoTextError, UnreadableError
from lessontag.reading.formats import read_document
from lessontag.reading.latex import read_latex

BEAMER = r"""\begin{frame}[fragile]{Cells}{Parts}Look\begin{block}<2->{Nucleus}holds DNA\end{block}then
\begin{columns}[T]\begin{column}{.5\textwidth}\begin{itemize}[<+->]\item<1-> wall\end{itemize}\end{column}\end{columns}
\only<2>{later}\end{frame}"""


def text(source, name):
    return read_document(source.encode(), name).text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\texttt{for} \textsf{each} \mbox{one} \verb|a%b{| \lstinline{x_1}", "for each one a%b{ x_1"),
        (r"\begin{description}\item[Mass] in kg\item[Time]in s\end{description}", "Mass in kg\nTime in s"),
        (r"\begin{enumerate}\item one\item[б)] два\item two\end{enumerate}", "1. one\nб) два\n2. two"),
        (r"$a \ne \lg x + 2\tg\alpha$, $\triangle ABC = 90^\circ$", "a ≠ lg x + 2 tg α, △ ABC = 90°"),
        (r"\SI{9.8}{\metre\per\second\squared}, \qty{5}{kg}, \si{\kilo\ohm}", "9.8 m/s^2, 5 kg, kΩ"),
        (r"\newcommand{\law}{Ohm's law}\def\R{\mathbb{R}}By \law, in $\R$", "By Ohm's law, in ℝ"),
        (r"\newcommand\q[2][Task]{#1: \emph{#2}.}\q{add} \q[Quiz]{\q{go}}", "Task: add. Quiz: Task: go.."),
        (r"\newcommand{\be}{\begin{enumerate}}\be\item one\end{enumerate}", "1. one"),
        (r"\def\again{\again x}\again done", "done"),
        (r"See \url{http://a.b/c%20d} and \href{http://a.b/%20}{this} too", "See http://a.b/c%20d and this too"),
        (r"$\frac{a+1}{b-2}$, $\frac{-b}{2a}$, $1\frac12$, $\frac12mv^2$", "(a+1)/(b-2), (-b)/(2a), 1 1/2, 1/2 mv^2"),
        (r"$\binom{5}{2}$, $\sqrt[3]{x}$, $\sqrt{x+1}$, $2^{n+1}$", "C(5, 2), x^(1/3), √(x+1), 2^(n+1)"),
        (r"$x\in[0,1)$ and $\left[a\right]$", "x∈[0,1) and [a]"),
        (r"$\sin x\cos y$ is \underline{\hspace{2cm}}\keywords{angle}", "sin x cos y is _____\nangle"),
        (BEAMER, "Cells\nParts\nLook\nNucleus\nholds DNA\nthen\nwall\nlater"),
        (r"\begin{longtable}[]{@{}rl@{}}\toprule a & b\\[2pt]\multicolumn{2}{c}{sum}\end{longtable}", "a b\nsum"),
        (r"\begin{solution}[1.5in]Four\end{solution}\makebox[2in]{Name}\fillwithlines{2cm}", "Four\nName"),
        (r"\begin{theorem}[Vieta]Roots add\end{theorem}", "Vieta\nRoots add"),
        (r"\vocab[width=3cm]{cell}{the unit} of {\color{red}life}", "cell the unit of life"),
        (
            "A long run of prose -- with ``quotes'' in it% no\n% no\n\nCaf\\'e",
            "A long run of prose – with “quotes” in it\nCafé",
        ),
    ],
)
def test_latex_gives_what_it_would_print(source, expected):
    assert text(source, "a.tex") == expected


@given(
    st.lists(
        st.tuples(st.sampled_from(["%s", r"\emph{%s}", r"\odd{%s}", r"\mbox{%s}"]), st.text("aж速 .", max_size=30))
    )
)
def test_latex_keeps_every_word(pieces):
    source = " ".join(form % words for form, words in pieces)
    assert read_latex(source).text.split() == " ".join(words for _, words in pieces).split()


def test_latex_commands_that_multiply_are_refused():
    source = "".join(rf"\def\{name}{{{rf'\{inner}' * 30}}}" for name, inner in zip("abcdef", "bcdefg", strict=True))
    with pytest.raises(UnreadableError, match="too large"):
        text(source + r"\a", "a.tex")


def test_latex_prose_is_cheap():
    start = time.process_time()
    assert read_latex("Light travels in straight lines, as shadows show.\n" * 20_000).text.count("Light") == 20_000
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "source",
    [
        "2*3*4",
        "$x_1*y_1 + x_2*y_2$",
        r"$a^*$ or $b^*$, \(\{x\} *y* \), $$a_{1} \\ _b_$$",
        "(a+b)*(c+d)*2 and x**2 + y**2",
        "长*宽*高, кг*м*с",
    ],
)
def test_maths_keeps_its_stars(source):
    assert text(source, "a.md") == source
    assert text(json.dumps({"cells": [{"cell_type": "markdown", "source": source}]}), "a.ipynb") == source


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "**2*3*4** is *2*3*, b**oa**t, **Step 1**2, 是**重点**和 *难点*内容",
            "2*3*4 is 2*3, boat, Step 12, 是重点和 难点内容",
        ),
        ("$5 for **one** and $6 for `$x$`, \\[1\\]", "$5 for one and $6 for $x$, [1]"),
        ("$$\na\n- b\n$$", "$$ a - b $$"),
    ],
)
def test_markdown_around_maths_is_still_markup(source, expected):
    assert text(source, "a.md") == expected


def test_an_old_notebook_keeps_its_lines():
    cells = [{"cell_type": "markdown", "source": ["one", "two"]}, {"cell_type": "code", "input": ["a = 1", "b = 2"]}]
    assert text(json.dumps({"nbformat": 2, "worksheets": [{"cells": cells}]}), "a.ipynb") == "one\ntwo\na = 1\nb = 2"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("WEBVTT\n\n0:0:0.0 --> 0:0:3.540\n<v Li Na>Add</v>\n\nab-1\n0:0:3.540 --> 0:0:5.1\nthem", "Add them"),
        ("1\n0:0:1,0 --> 0:0:2,0\n{\\an8}The set {1, 2, 3}", "The set {1, 2, 3}"),
        ('1\n00:00:01,000 --> 00:00:02,000\n<font color="red">a<b and c>d</font>, \\neq', "a<b and c>d, \\neq"),
        ("1\n00:00:01,000 --> 00:00:02,000\n42\n\n2\n00:00:02 --> 00:00:03\n\n3\n00:00:03 --> 00:00:04\n7", "42 7"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>春<rt>chūn</rt></ruby>天", "春天"),
    ],
)
def test_subtitles_keep_their_words(source, expected):
    assert text(source, "download") == expected


@given(st.lists(st.text("xyж7{},<> ", min_size=1).map(lambda words: f"w{words}w"), min_size=1, unique=True))
def test_every_cue_is_kept(cues):
    source = "".join(f"{n}\n0:0:{n},0 --> 0:0:{n},5\n{cue}\n\n" for n, cue in enumerate(cues))
    assert read_document(source.encode(), "a.srt", "utf-8").text == " ".join(cues)


@pytest.mark.parametrize("source", ["WEBVTT\n\nsoon --> later\nLight travels", "Light travels", "[Script Info]\nLight"])
def test_subtitles_with_words_but_no_cue_are_not_called_empty(source):
    with pytest.raises(UnreadableError, match="no timed lines"):
        text(source, "a.srt")


def test_subtitles_with_only_a_header_are_empty():
    with pytest.raises(NoTextError):
        text("WEBVTT\nKind: captions\n", "a.vtt")
