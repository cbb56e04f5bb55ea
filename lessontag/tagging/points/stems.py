"""What a question asks, as against its options, most of which are wrong and many of which are of other topics."""

import re

from lessontag.language.analysis import Analysis, analyse

_LONGEST = 2000
_OPTIONS = re.compile(r"(?<![a-zа-я])[aа] ?[.)、].{1,300}?(?<![a-zа-я])[bб] ?[.)、]", re.DOTALL)


def stem_terms(analysis: Analysis) -> list[str]:
    """The terms before the first option. All of them where there are no options."""
    folded, terms = analysis.folded, analysis.terms
    found = _OPTIONS.search(folded) if len(folded) < _LONGEST else None
    if not found or not found.start():
        return terms
    return analyse(folded[: found.start()]).terms
