"""How alike a text is to each point, when all that is known of a point is its row in the curriculum.

A question seldom names its point. So a point's profile holds, besides its own words, the terms of the built-in
topics whose names are nearest to its name.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack

from lessontag.tagging.features import Array
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.lexicon import CHARACTER_MARK, Lexicon, Weighed, as_rows, numbered
from lessontag.tagging.points.sparse import unit_rows

_PARENT, _BORROWED = 0.25, 1.5
_LENDERS = 2
_ROWS_AT_ONCE = 1000


class Profiles:
    def __init__(self, index: PointIndex, lexicon: Lexicon, *, borrow_from_namesakes: bool = True) -> None:
        self.lexicon = lexicon
        curriculum, points = index.curriculum, index.points
        # A row for each name and alias: a text needs to be like only one of them.
        names = [(point, name) for point in points for name in (point.name, *point.aliases)]
        self._starts = np.cumsum([0, *(1 + len(point.aliases) for point in points[:-1])])
        groups = (
            [name for _, name in names],
            [curriculum.by_id[point.parent_id].name if point.parent_id else "" for point, _ in names],
            [" , ".join(point.terms) for point, _ in names],
        )
        weighed = {text: lexicon.weigh_whole(text) for text in dict.fromkeys(text for each in groups for text in each)}
        self._columns = numbered(weighed.values(), lexicon.columns)
        own, parents, terms = (as_rows([weighed[text] for text in each], self._columns) for each in groups)
        lenders = [at for at, name in enumerate(lexicon.topic_names) if borrow_from_namesakes or name not in weighed]
        titles, lent = lexicon.titles[lenders], lexicon.terms[lenders]
        for matrix in (titles, lent):
            matrix.resize(len(lenders), len(self._columns))
        placed = own + _PARENT * parents
        borrowed = _borrow(unit_rows(placed), 0.6 * titles + 0.4 * lent, lent)
        whole = unit_rows(placed + terms + _BORROWED * borrowed)
        # What sets a name apart from the curriculum's other names.
        rarity = np.log((own.shape[0] + 1) / (np.bincount(own.indices, minlength=own.shape[1]) + 0.5))
        apart = unit_rows(own @ diags(rarity))
        self._views = [view.T.tocsr().astype(np.float32) for view in (whole, own, unit_rows(borrowed), parents, apart)]
        self._shares = apart.multiply(apart).T.tocsr().astype(np.float32)
        self._whole = whole[self._starts]

    def likeness(self, texts: Sequence[Sequence[Weighed]]) -> list[Array]:
        """A text's cosine with each point's whole profile, name, borrowed terms, parent and rarer words; then the
        share of the name that it holds. Each counts half by the text's best part and half by all its parts."""
        parts = as_rows([part for text in texts for part in text], self._columns)
        sizes = np.array(list(map(len, texts)))
        firsts = np.concatenate([[0], sizes.cumsum()[:-1]])

        def by_text_and_point(product: Any) -> Array:
            cosines = product.toarray()
            if len(self._starts) < cosines.shape[1]:
                cosines = np.maximum.reduceat(cosines, self._starts, axis=1)
            if len(firsts) == len(cosines):
                return np.asarray(cosines)
            return (
                np.asarray(np.maximum.reduceat(cosines, firsts) + np.add.reduceat(cosines, firsts) / sizes[:, None]) / 2
            )

        return [
            *(by_text_and_point(parts @ view) for view in self._views),
            by_text_and_point(parts.sign() @ self._shares),
        ]

    def kinship(self, scores: Array) -> Array:
        """Scores passed on to the points whose profiles are like the scored ones', and not to themselves."""
        return np.asarray((csr_matrix(scores) @ self._whole @ self._whole.T).toarray() - scores)

    def shared_words(self, place: int, text: Sequence[Weighed]) -> list[str]:
        """The text's words that add most to its likeness to a point."""
        start, end = self._whole.indptr[place : place + 2]
        worth = dict(zip(self._whole.indices[start:end].tolist(), self._whole.data[start:end].tolist(), strict=True))
        shares = {
            name: value * worth[column]
            for part in text
            for name, value in part.items()
            if (column := self._columns.get(name)) in worth and name[0] != CHARACTER_MARK
        }
        return sorted(shares, key=shares.__getitem__, reverse=True)


def _borrow(names: Any, topic_names: Any, topic_terms: Any) -> Any:
    """For each name, its nearest topics' terms, counting for more the nearer they are."""
    blocks = []
    for start in range(0, names.shape[0], _ROWS_AT_ONCE):
        nearness = (names[start : start + _ROWS_AT_ONCE] @ topic_names.T).toarray()
        nearness[nearness < np.partition(nearness, -_LENDERS, axis=1)[:, [-_LENDERS]]] = 0
        blocks.append(diags(np.sqrt(nearness.max(1))) @ unit_rows(csr_matrix(nearness**2) @ topic_terms))
    return vstack(blocks)
