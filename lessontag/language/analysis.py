"""The one analysis of a text."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from lessontag.language.folding import fold
from lessontag.language.identification import SUPPORTED, identify
from lessontag.language.terms import UNSPACED, other_terms, runs, segment, term

# Raise this when the same text would give other terms: stored resources are then indexed again.
ANALYSIS_VERSION = 1

_LONGEST_HEADING = 80


@dataclass(frozen=True)
class Analysis:
    text: str
    folded: str
    runs: list[str]
    words: list[str]
    terms: list[str]
    """The lemma or stem of each word."""
    stated_language: str | None = None

    @cached_property
    def language(self) -> str | None:
        if not self.words:
            return None
        found = identify(self.words)
        # A Chinese school's exercise can be wholly in English, so a stated language settles such a choice.
        stated = self.stated_language
        return stated if found == "en" and stated in SUPPORTED else found

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.terms)

    @cached_property
    def line(self) -> str:
        """The terms between spaces, with Chinese left uncut: phrases are matched in this."""
        if self.runs is self.words:
            return f" {' '.join(self.terms)} "
        return f" {' '.join([run if UNSPACED.match(run) else term(run) for run in self.runs])} "

    @property
    def heading_end(self) -> int:
        """Where in `line` the text's first line ends, if that is a heading and not the whole text; else 0."""
        end = self.folded.find("\n", 0, _LONGEST_HEADING)
        return len(phrase_key(self.folded[:end])) if end > 0 else 0

    def index_counts(self) -> Counter[str]:
        """How often each term occurs that the text should be found by."""
        counts = self.counts.copy()
        if not self.folded.isascii():
            for word, count in Counter(self.words).items():
                for other in other_terms(word):
                    counts[other] += count
        return counts

    def spelling(self, key: str) -> str:
        """A term, or a phrase of `line`, as the text spells it."""
        key = key.strip()
        found = key
        if " " not in key and key in self.counts:
            found = self.words[self.terms.index(key)]
        elif not UNSPACED.search(key) and (start := self.line.find(f" {key} ")) >= 0:
            first = self.line.count(" ", 0, start)
            found = " ".join(self.runs[first : first + key.count(" ") + 1])
        elif found not in self.folded:
            found = found.replace(" ", "")
        start = self.folded.find(found)
        written = self.text[start : start + len(found)]
        return written if start >= 0 and (written == found or fold(written) == found) else found


def analyse(text: str, language: str | None = None) -> Analysis:
    folded = fold(text)
    words = stretches = runs(folded)
    if not folded.isascii() and UNSPACED.search(folded):
        words = [word for run in stretches for word in segment(run)]
    return Analysis(text, folded, stretches, words, list(map(term, words)), language)


def phrase_key(phrase: str) -> str:
    """What to look for in `Analysis.line`. Its spaces keep `cell` from matching in `excellent`."""
    parts = runs(fold(phrase))
    if not parts:
        return ""
    key = " ".join(part if UNSPACED.match(part) else term(part) for part in parts)
    return f"{'' if UNSPACED.match(parts[0]) else ' '}{key}{'' if UNSPACED.match(parts[-1]) else ' '}"
