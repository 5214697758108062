"""The notes at one moment, and how they answer a query. It never changes, so any thread may use it."""

from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from note_archiver.notes.names import stem
from note_archiver.search import tuning
from note_archiver.search.excerpts import Excerpts, Place
from note_archiver.search.meaning import Meanings
from note_archiver.search.passages import passages
from note_archiver.search.query import Phrase, Query
from note_archiver.search.terms import UNSPACED_RUN, name_id, normalised, tag_id, term_id, terms
from note_archiver.search.texts import Text, Texts, safe_name
from note_archiver.search.words import WordIndex
from note_archiver.sorting.vectors.arrays import Matrix

READ_TOGETHER = 50  # notes
ENOUGH_WORDS = 0.4  # of a query's weight in one place. With less, the passage is chosen by its meaning.


@dataclass(frozen=True)
class Result:
    path: str
    title: str
    passage: str
    line: int  # where the passage starts, from 1


@dataclass(frozen=True)
class Ranking:
    paths: Sequence[str]  # the newest first
    words: WordIndex
    meanings: Meanings | None
    texts: Texts

    def search(self, query: Query, vector: Matrix | None, limit: int, among: Container[str] | None) -> list[Result]:
        query = self._with_unknown_tags_as_text(query)
        allowed = self._allowed(query, among)
        word_scores, weights = self.words.scores(terms(normalised(query.text)), query.unfinished)
        scores, by_words, by_meaning = self._combined(word_scores * allowed, vector)
        if query.text and not query.phrases:
            allowed &= by_meaning | by_words & self._has_a_whole_word(weights)
        phrases = query.phrases
        if query.is_distinctive:
            whole = Phrase(query.text)
            phrases = [whole, *phrases]
            scores = _lifted(scores, self._holding(whole, scores, allowed))
        if weights:
            scores = _lifted(scores, self.words.having([name_id(query.text)]))
        found = self._with_phrases(_best_first(scores, allowed), query.phrases)
        return [self._result(note, text, phrases, weights, vector) for note, text in islice(found, limit)]

    def related(self, path: str, limit: int, among: Container[str] | None) -> list[Result]:
        note = self.paths.index(path)
        text = self.texts([path]).get(path)
        if text is None:
            return []
        counts = Counter(terms(f"{normalised(safe_name(path))}\n{text.normalised}"))
        word_scores, weights = self.words.scores(self.words.telling_terms(counts))
        allowed = self._allowed(Query(), among)
        allowed[note] = False
        vector = self._gist(note)
        scores, by_words, by_meaning = self._combined(word_scores * allowed, vector)
        found = self._with_phrases(_best_first(scores, allowed & (by_words | by_meaning)), [])
        return [self._result(other, text, [], weights, vector) for other, text in islice(found, limit)]

    def has_all_words(self, query: Query) -> bool:
        """Whether some note has."""
        return bool(self.words.having(map(term_id, terms(normalised(query.text)))).any())

    def _with_unknown_tags_as_text(self, query: Query) -> Query:
        """`#include` and `#4021` are seldom meant as tags."""
        unknown = [tag for tag in query.tags if not self.words.having([tag_id(tag)]).any()]
        return replace(
            query,
            text=" ".join([*unknown, query.text]).strip(),
            tags=[tag for tag in query.tags if tag not in unknown],
            phrases=[*query.phrases, *(Phrase(f"#{tag}", literal=True) for tag in unknown)],
        )

    def _allowed(self, query: Query, among: Container[str] | None) -> Matrix:
        needed = [term_id(term) for phrase in query.phrases for term in phrase.terms]
        allowed = self.words.having([*needed, *map(tag_id, query.tags)])
        if query.folders:
            allowed &= np.fromiter(map(query.is_in_folders, self.paths), bool)
        if among is not None:
            allowed &= np.fromiter(map(among.__contains__, self.paths), bool)
        return allowed

    def _combined(self, word_scores: Matrix, vector: Matrix | None) -> tuple[Matrix, Matrix, Matrix]:
        """Each note's score, and whether it is close enough to be shown: by its words, and by its meaning."""
        scores = word_scores / (word_scores.max(initial=0) or 1)
        by_words = scores >= tuning.MIN_WORD_SCORE
        if vector is None or self.meanings is None:
            return scores, by_words, np.zeros_like(by_words)
        of_opening, of_best = self.meanings.cosines(vector)
        meaning = tuning.OPENING_WEIGHT * of_opening + tuning.BEST_PASSAGE_WEIGHT * of_best
        return scores + _with_estimates(meaning, scores), by_words, of_best >= tuning.MIN_COSINE

    def _has_a_whole_word(self, wanted: Collection[str]) -> Matrix:
        """One Chinese character of several is no match."""
        letters = [term for term in wanted if len(term) == 1 and UNSPACED_RUN.match(term)]
        found = self.words.having(map(term_id, letters))
        if letters:
            for term in set(wanted).difference(letters):
                found |= self.words.having([term_id(term)])
        return found

    def _vectors_of(self, note: int) -> Matrix:
        return self.meanings.of(note) if self.meanings else np.empty(0)

    def _gist(self, note: int) -> Matrix | None:
        vectors = self._vectors_of(note)
        if not vectors.any():
            return None
        total = vectors[0] + np.mean(vectors, axis=0)
        return np.asarray(total / np.linalg.norm(total))

    def _holding(self, phrase: Phrase, scores: Matrix, allowed: Matrix) -> Matrix:
        likely = _best_first(scores, allowed & self.words.having(map(term_id, phrase.terms)))
        holding = np.zeros(len(self.paths), bool)
        holding[[note for note, _ in self._with_phrases(likely[: tuning.EXACT_CHECKED], [phrase])]] = True
        return holding

    def _with_phrases(self, notes: list[int], phrases: list[Phrase]) -> Iterator[tuple[int, Text]]:
        for start in range(0, len(notes), READ_TOGETHER):
            batch = {self.paths[note]: note for note in notes[start : start + READ_TOGETHER]}
            for path, text in self.texts(batch).items():
                if all(_holds(path, text, phrase) for phrase in phrases):
                    yield batch[path], text

    def _result(
        self, note: int, text: Text, phrases: list[Phrase], weights: Mapping[str, float], vector: Matrix | None
    ) -> Result:
        excerpts = Excerpts(text)
        offsets = (phrase.find(text.normalised) for phrase in phrases)
        offset = next((found for found in offsets if found is not None), None)
        if offset is not None:
            place = excerpts.place(offset)
        else:
            place, share = excerpts.densest(weights)
            if share < ENOUGH_WORDS:
                place = self._closest_passage(note, text, vector) or place
        path = self.paths[note]
        return Result(path, text.title or safe_name(path), excerpts.at(place), place[0] + 1)

    def _closest_passage(self, note: int, text: Text, vector: Matrix | None) -> Place | None:
        vectors = self._vectors_of(note)
        if vector is None or len(vectors) < 2:
            return None
        cosines = dict(zip((passage.place for passage in passages(text.masked)), vectors @ vector, strict=False))
        return max(cosines, key=cosines.__getitem__, default=None)


def _holds(path: str, text: Text, phrase: Phrase) -> bool:
    if phrase.find(text.normalised) is not None:
        return True
    return phrase.find(normalised(stem(path))) is not None and bool(safe_name(path))


def _lifted(scores: Matrix, chosen: Matrix) -> Matrix:
    """With the chosen notes above all others."""
    spread = scores.max(initial=0) - scores.min(initial=0)
    return np.where(chosen, scores + spread + 1, scores)


def _best_first(scores: Matrix, allowed: Matrix) -> list[int]:
    notes = np.flatnonzero(allowed)
    return list(notes[np.argsort(-scores[notes], kind="stable")].tolist())


def _with_estimates(meaning: Matrix, word_scores: Matrix) -> Matrix:
    """A note that has no vector yet is given what is usual for one that matches the words as well as it does."""
    is_known = ~np.isnan(meaning)
    if not is_known.any():
        return np.zeros_like(word_scores)
    known = meaning[is_known]
    offsets = word_scores - word_scores[is_known].mean()
    slope = (offsets[is_known] @ known + tuning.USUAL_SLOPE) / (offsets[is_known] @ offsets[is_known] + 1)
    return np.where(is_known, meaning, known.mean() + slope * offsets)
