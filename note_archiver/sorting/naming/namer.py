"""What a person would call a group of notes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from note_archiver.sorting.naming.candidates import OUTCLASSED, Group, Name
from note_archiver.sorting.naming.statistics import Pile
from note_archiver.sorting.text.words import HAN_RUN, term_id
from note_archiver.sorting.vectors.arrays import Rows, unit, usual
from note_archiver.sorting.vectors.collection import Collection
from note_archiver.sorting.vectors.encoder import NoEncoder

RIVALS = 6
MEANING_SAY = 3.0
NEARLY_AS_GOOD = 0.9  # then the narrower name is taken


class Namer:
    """Names groups within one pile, by what sets each apart from the rest of that pile."""

    def __init__(self, collection: Collection, pile: Rows) -> None:
        self._collection, self._pile = collection, Pile(collection, pile)
        self._usual_meaning = usual(collection.vectors.meaning[pile])

    def names(self, rows: Rows, floor: float = 0.0) -> list[Name]:
        """Those that score over `floor`, best first."""
        group, best = Group(self._collection, self._pile, rows), dict[str, Name]()
        for name in _ranked(group.candidates(floor)):
            best.setdefault(name.key, name)
        names = list(best.values())
        if self._collection.meaning.understands(group.language):
            with suppress(NoEncoder):  # the notes' vectors came from the cache, and the model itself is gone
                names = self._by_meaning(rows, names)
        return _narrowest_first(names)

    def double_name(self, rows: Rows, names: list[Name]) -> Name | None:
        """Such as Health & Psychology, for a group that is two subjects in about equal parts."""
        pair = [name for name in names[:2] if name.subject and name.score > 0.75 * names[0].score]
        if len(pair) < 2 or any(" and " in name.text for name in pair):
            return None
        inside = self._pile.about(self._pile.places(rows))[:, [n.subject.index for n in pair if n.subject]]
        if inside.max(axis=1).sum() < 1.5 * inside.sum(axis=0).max():  # they describe the same notes
            return None
        texts = [name.text for name in pair]
        return Name(("与" if HAN_RUN.search("".join(texts)) else " & ").join(texts), names[0].score)

    def _by_meaning(self, rows: Rows, names: list[Name]) -> list[Name]:
        """Words mislead: a pitch is baseball as well as business. The encoder tells which is meant."""
        rivals = [name for name in names[:RIVALS] if name.score > OUTCLASSED * names[0].score]
        meaning = self._collection.vectors.meaning[rows]
        if len(rivals) < 2 or not meaning.any():
            return names
        centre = unit(meaning[meaning.any(axis=1)].mean(axis=0, keepdims=True) - self._usual_meaning / 2)[0]
        likeness = self._collection.meaning.of_texts([name.text for name in rivals]) @ centre
        scores = np.array([name.score for name in rivals])
        weighed = scores * np.exp(MEANING_SAY * likeness)
        weighed *= scores[weighed.argmax()] / weighed.max()  # the winner keeps its own score
        return _ranked(replace(name, score=score) for name, score in zip(rivals, weighed.tolist(), strict=True))


def keywords(collection: Collection, rows: Rows) -> tuple[str, ...]:
    """A few words of the titles that are typical of these notes."""
    typical = np.asarray(collection.points.words[rows].sum(axis=0)).ravel()
    phrases = (collection.profiles[row].phrases for row in rows[:20])
    found = {key: text for each in phrases for key, (text, _) in each.items() if " " not in key}
    weights = typical[collection.lexicon.columns(list(map(term_id, found)))]
    return tuple(text for _, text in sorted(zip(-weights, found.values(), strict=True))[:4])


def _ranked(names: Iterable[Name]) -> list[Name]:
    return sorted(names, key=lambda name: (-name.score, name.text))


def _narrowest_first(names: list[Name]) -> list[Name]:
    exact = next((n for n in names if n.narrows(names[0]) and n.score > NEARLY_AS_GOOD * names[0].score), None)
    return [replace(exact, score=names[0].score), *(n for n in names if n is not exact)] if exact else names
