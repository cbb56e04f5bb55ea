"""The one analysis of a text."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from lessontag.language.folding import fold
from lessontag.language.identification import SUPPORTED, identify
from lessontag.language.terms import UNSPACED, line_of, other_terms, runs, segment, term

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
    counts: Counter[str]
    line: str
    """The terms between spaces, with Chinese left uncut: phrases are matched in this."""
    stated_language: str | None = None

    @cached_property
    def language(self) -> str | None:
        if not self.words:
            return None
        found = identify(self.words)
        # A Chinese school's exercise can be wholly in English, so a stated language settles such a choice.
        stated = self.stated_language
        return stated if found == "en" and stated in SUPPORTED else found

    @property
    def heading_end(self) -> int:
        """Where in `line` the text's first line ends, if that is a heading and not the whole text; else 0."""
        end = self.folded.find("\n", 0, _LONGEST_HEADING)
        return len(phrase_key(self.folded[:end])) if end > 0 else 0

    def index_counts(self) -> Counter[str]:
        """How often each term occurs that the text should be found by."""
        counts = self.counts.copy()
        if not self.folded.isascii():
            # Once for each different word, however often it occurs, so that the word itself ranks higher.
            counts.update(chain.from_iterable(map(other_terms, dict.fromkeys(self.words))))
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
        return written if start >= 0 and (written.lower() == found or fold(written) == found) else found


def analyse(text: str, language: str | None = None) -> Analysis:
    folded = fold(text)
    stretches, is_unspaced = runs(folded)
    words = segment(stretches) if is_unspaced else stretches
    terms = list(map(term, words))
    line = line_of(stretches) if is_unspaced else " ".join(terms)
    return Analysis(text, folded, stretches, words, terms, Counter(terms), f" {line} ", language)


def phrase_key(phrase: str) -> str:
    """What to look for in `Analysis.line`. Its spaces keep `cell` from matching in `excellent`."""
    parts, _ = runs(fold(phrase))
    if not parts:
        return ""
    key = line_of(parts)
    return f"{'' if UNSPACED.match(parts[0]) else ' '}{key}{'' if UNSPACED.match(parts[-1]) else ' '}"
