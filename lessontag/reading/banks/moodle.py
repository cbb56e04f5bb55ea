"""What Moodle's question types show a student, whichever file they came in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lessontag.reading.banks.questions import GAP, gap, matching, question
from lessontag.reading.banks.wording import formatted_text
from lessontag.reading.package import Member

PLACEHOLDERS = ("random", "missingtype")

# In the other types, the answers are the key and not options.
_OFFERS = re.compile("multichoice|multiresponse|calculatedmulti|gapselect|dd|ordering|answersselect|kprime|mtf|^sc$")
CLOZE = re.compile(r"\{\d*:([A-Z_]+):((?:\\.|[^\\{}]|\{[^{}]*\})*+)\}", re.DOTALL)
_CLOZE_OPTION = re.compile(r"(?:^|(?<!\\)~)\s*(?:=|%-?[\d.,]+%)?((?:\\.|&#|[^\\~#])*+)", re.DOTALL)
_SUBQUESTION = re.compile(r"\{#(\d+)\}")
_INPUT = re.compile(r"\[\[(?:\d+(?::[^\[\]]*)?|input:[^\[\]]*)\]\]|\{_\w+(?::[^{}]*)?\}")
_SCRIPT = re.compile(
    r"\[\[\s*(jsxgraph|geogebra|javascript|comment|todo|parsons|script|style)\b(?:(?!\[\[\s*\1).)*?\[\[/\s*\1\s*\]\]",
    re.DOTALL,
)
_BLOCK = re.compile(r"\[\[\s*/?\s*[a-z]+\b[^\[\]]*\]\]|\{#\w+\}")
_COMPUTED = re.compile(r"\{@([^@]*)@\}|\{#([^#{}]*)#\}")
_CONTEXT = re.compile(r"\$\w+\$|top")
_DEFAULT = re.compile(r"^(?:Default for|По умолчанию для) (?:[«\"](.*)[»\"]$)?|的?(?:默认|缺省)(?:类别|值)?$")


@dataclass(frozen=True)
class MoodleQuestion:
    kind: str
    title: str
    source: str
    """Its text as Moodle keeps it, in the format `form`."""
    form: str | None
    answers: Sequence[str] = ()
    pairs: Sequence[tuple[str, str]] = ()
    parts: Sequence[str] = ()
    """The sub-questions of a type that has several."""
    embedded: Mapping[str, str] = field(default_factory=dict)
    """The cloze code that each {#1} stands for."""

    def member(self, name: str | None, section: str | None) -> Member:
        text = "\n".join(filter(None, (formatted_text(self._with_gaps(), self.form), *self.parts)))
        if self.kind in ("stack", "formulas", "gapselect", "ddwtos", "combined"):
            text = _without_blocks(text)
        options = self.answers if _OFFERS.search(self.kind) else []
        if self.pairs:
            text, options = matching(text, self.pairs)
        elif self.kind in ("ordering", "gapselect", "ddwtos"):
            options = sorted(options)
        asks = self.kind != "description"
        return question(text, options, title=self.title, name=name, section=section, is_question=asks)

    def _with_gaps(self) -> str:
        if self.kind == "stack":
            return _SCRIPT.sub(" ", self.source)
        if self.kind not in ("cloze", "multianswer"):
            return self.source
        source = _SUBQUESTION.sub(lambda found: self.embedded.get(found[1], GAP), self.source)
        return CLOZE.sub(_cloze_gap, source)


def category_path(path: str) -> str:
    """From $course$/top/Mechanics/Speed, where a slash in a name is doubled."""
    return section_of(name.replace("\0", "/") for name in path.replace("//", "\0").split("/"))


def section_of(categories: Iterable[str]) -> str:
    """Without the categories that Moodle makes by itself, but with the name of the course or quiz in them."""
    names = (_DEFAULT.sub(r"\1", name.strip()) for name in categories if not _CONTEXT.fullmatch(name.strip()))
    return " > ".join(filter(None, (formatted_text(name, None) for name in names)))


def _cloze_gap(found: re.Match[str]) -> str:
    options = _CLOZE_OPTION.findall(found[2]) if found[1].startswith("M") else []
    return gap(re.sub(r"\\([}#~/\"\\])", r"\1", option) for option in options)


def _without_blocks(text: str) -> str:
    text = _COMPUTED.sub(lambda found: found[1] or found[2] or "", _BLOCK.sub("", _INPUT.sub(GAP, text)))
    return "\n".join(line.strip() for line in text.split("\n") if line.strip("_ ")).removesuffix(f" {GAP}")
