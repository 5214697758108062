"""What a person would call a group of notes: an ordinary subject, or a phrase of their own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from note_archiver.notes.names import legal_name
from note_archiver.sorting.collection import Collection
from note_archiver.sorting.features import Matrix, Rows
from note_archiver.sorting.phrases import phrases
from note_archiver.sorting.subjects import Subject, families, subject_named, subjects
from note_archiver.sorting.words import HAN_RUN, term_id, terms

Spellings = dict[str, list[tuple[str, bool]]]  # for each phrase, how the notes that put it forward wrote it

SAMPLE = 60
THEME = 0.7  # a subject that this share of the pile is about sets no part of it apart
VARIED = 7  # so many different cues, and a subject is surely meant
WORTHY = 0.45  # a phrase that fits less than this names only a corner of the group
WEAK, HOPELESS = 0.25, 0.2
NOT_PROSE = re.compile(r"^#.*|```[^`]*```|\[[^\]\n]*\]", re.MULTILINE)
MID_SENTENCE = re.compile(r"[a-z,] |.?[\u3001-\ud7a3] ?")
# How much a name is trusted, by what it is.
ORDINARY, PROPER, COMPOUND, TOPICAL, COMMON = 1.1, 1.0, 0.8, 0.1, 0.45


@dataclass(frozen=True)
class Name:
    text: str
    score: float  # about 1 if it describes every note of the group and no other
    subject: Subject | None = None
    is_plain_word: bool = False

    def narrows(self, other: "Name") -> bool:
        """True of Java beside Programming, and of Clean Architecture beside Architecture."""
        if self.subject and other.subject:
            return self.subject.broader == other.subject.names["en"]
        return not other.subject and set(other.key.split()) < set(self.key.split())

    @cached_property
    def key(self) -> str:
        """The same for names that mean the same."""
        return " ".join(terms(self.subject.names["en"] if self.subject else self.text)) or self.text.lower()


class Namer:
    """Names groups within one pile, by what sets each apart from the rest of that pile."""

    def __init__(self, collection: Collection, pile: Rows) -> None:
        self._collection, self._pile = collection, pile
        self._counts = collection.vectors.counts[pile].tocsc()
        self._is_cue = np.diff(collection.lexicon.cues.indptr) > 0
        self._cues, self._cued = collection.lexicon.cues[self._is_cue], self._counts[:, self._is_cue].tocsr()
        self._family_cues = (self._cues @ families()).sign().T.tocsr()
        self._about = self._aboutness()
        self._about_in_all = self._about.sum(axis=0)

    def names(self, rows: Rows) -> list[Name]:
        """Best first."""
        places, sample = np.searchsorted(self._pile, rows), rows[:: -(-len(rows) // SAMPLE)]
        language = Counter(self._collection.profiles[row].language for row in sample).most_common(1)[0][0]
        found = list(self._subject_names(places, language))
        spellings: Spellings = defaultdict(list)
        for row in sample:
            for key, phrase in self._collection.profiles[row].phrases.items():
                spellings[key].append(phrase)
        own = list(self._own_names(places, sample, language, found, spellings))
        if all(name.score < WEAK for name in found + own):
            own += self._own_names(places, sample, language, found, self._telling_words(places, sample, language))
        best: dict[str, Name] = {}
        for name in sorted(found + own, key=lambda name: (-name.score, name.text)):
            best.setdefault(name.key, name)
        names = list(best.values())
        exact = next((name for name in names if name.narrows(names[0]) and name.score > 0.8 * names[0].score), None)
        return [replace(exact, score=names[0].score), *(n for n in names if n is not exact)] if exact else names

    def double_name(self, rows: Rows, names: list[Name]) -> Name | None:
        """Such as Health & Psychology, for a group that is two subjects in about equal parts."""
        pair = [name for name in names[:2] if name.subject and name.score > 0.75 * names[0].score]
        if len(pair) < 2:
            return None
        inside = self._about[np.searchsorted(self._pile, rows)][:, [n.subject.index for n in pair if n.subject]]
        if inside.max(axis=1).sum() < 1.5 * inside.sum(axis=0).max():  # they describe the same notes
            return None
        texts = [name.text for name in pair]
        return Name(("与" if HAN_RUN.search("".join(texts)) else " & ").join(texts), names[0].score)

    def _aboutness(self) -> Matrix:
        """For each note and subject, from 0 to 1. Cues that the whole pile shares say nothing."""
        holders = np.bincount(self._cued.indices, minlength=self._cued.shape[1])

        def about_by(worth: Matrix, among: Matrix) -> Matrix:
            cued = self._cued.copy()
            cued.data = (np.minimum(cued.data, 3) * worth[cued.indices]).astype(np.float32)
            hints = np.maximum((cued @ self._cues).toarray() - 0.5, 0) * among
            return np.asarray((hints / np.maximum(hints.max(axis=1, keepdims=True), 2.5)) ** 1.5)

        plainly = about_by(np.ones(len(holders)), np.ones(len(subjects()), bool))
        themes = (plainly > 0.25).sum(axis=0) > THEME * max(len(self._pile), 9)  # in a cookbook, no folder is Cooking
        about = about_by((1 - holders / (len(self._pile) + 5)) ** 3, ~themes)
        for narrow, broad in zip(*families().nonzero(), strict=True):
            if narrow != broad and not themes[broad]:
                about[:, broad] = np.maximum(about[:, broad], 0.9 * about[:, narrow])
        return about

    def _subject_names(self, places: Rows, language: str) -> Iterator[Name]:
        # One or two cues, however frequent, may be meant otherwise: a Vim split is no running split.
        uses = np.bincount(self._cued[places].indices, minlength=self._cued.shape[1])
        variety = (self._family_cues @ uses) ** 2 / np.maximum(self._family_cues @ uses**2, 1)
        scores = _fit(self._about[places].sum(axis=0), self._about_in_all, len(places)) ** 0.8
        scores *= np.minimum(1, variety / min(VARIED, 2.5 + len(places) / 2))
        for index in np.argsort(-scores)[:8]:
            subject, score = subjects()[index], float(scores[index])
            if not subject.is_product:
                score *= ORDINARY
            elif key := terms(subject.names["en"]):  # notes can sound like Vim's without being about Vim
                score *= min(1.0, 0.3 + 1.4 * float((self._mentions(key)[places] > 0).mean()))
            if score > 0 and (text := subject.name_in(language)):
                yield Name(text, score, subject)

    def _own_names(
        self, places: Rows, sample: Rows, language: str, rivals: list[Name], spellings: Spellings
    ) -> Iterator[Name]:
        likely = {name.subject for name in rivals if name.score > 0.15}
        floor = min(HOPELESS, max((name.score for name in rivals), default=0))
        prose = ""
        for key in sorted(spellings, key=lambda key: -len(spellings[key]))[:12]:
            words, headlined = key.split(), len(spellings[key])
            mentions = self._mentions(words)
            fit = float(_fit(mentions[places].sum(), mentions.sum(), len(places)))
            prominence = min(1.0, (0.3 if len(words) > 1 else 0.7) + 1.5 * headlined / len(sample))
            if (score := fit * prominence * (1 if headlined > 1 else max(0.5, fit**2))) <= floor:
                continue
            text = Counter(text for text, _ in spellings[key]).most_common(1)[0][0]
            prose = prose or NOT_PROSE.sub("", "\n".join(self._collection.notes[r].text[:1200] for r in sample[:20]))
            spelling, is_proper = _as_written(text, prose, language)
            labelled, subject = sum(is_label for _, is_label in spellings[key]), subject_named(text)
            subject = subject if subject in likely or is_proper or labelled else None  # a window is not Windows
            if subject and (subject.is_product or labelled < 2):
                spelling = subject.name_in(language) or spelling
            if labelled > 1 or is_proper or subject:
                trust = PROPER
            else:
                trust = COMPOUND if len(words) > 1 or (HAN_RUN.match(text) and len(text) > 2) else COMMON
                trust += TOPICAL * bool(self._is_cue[self._columns(words)[-1]])
            if name := legal_name(spelling, 40):
                yield Name(name, score * min(1.0, fit / WORTHY) * max(trust, 0.8 * fit), subject, trust < COMPOUND)

    def _telling_words(self, places: Rows, sample: Rows, language: str) -> Spellings:
        """Where titles do not help: words of the text that most of the group uses, and few others."""
        holders = np.bincount(self._collection.vectors.counts[self._pile[places]].indices, minlength=len(self._is_cue))
        fits = _fit(holders, np.diff(self._counts.indptr), len(places))[:-1]
        wanted = set(self._collection.lexicon.ids[[c for c in np.argsort(-fits)[:5] if fits[c] > 0.55]].tolist())
        profiles = (self._collection.profiles[row] for row in sample)
        quotes = [q for p in profiles for q, ids in zip(p.quotes, p.quote_ids, strict=True) if wanted.intersection(ids)]
        found = phrases(quotes[:10], [], [], language)
        return {key: [phrase] * len(sample) for key, phrase in found.items() if term_id(key) in wanted}

    def _columns(self, words: list[str]) -> Rows:
        return self._collection.lexicon.columns(list(map(term_id, words)))

    def _mentions(self, words: list[str]) -> Matrix:
        """For each note, from 0 to 1, how much it makes of all these terms."""
        counts, result = self._counts, np.ones(len(self._pile))
        for column in self._columns(words):
            span = slice(counts.indptr[column], counts.indptr[column + 1])
            weights = np.zeros(len(result))
            weights[counts.indices[span]] = counts.data[span] / 2.5
            result = np.minimum(result, weights)
        return result


def keywords(collection: Collection, rows: Rows) -> tuple[str, ...]:
    """A few words of the titles that are typical of these notes."""
    typical = np.asarray(collection.points.words[rows].sum(axis=0)).ravel()
    phrases = (collection.profiles[row].phrases for row in rows[:20])
    found = {key: text for each in phrases for key, (text, _) in each.items() if " " not in key}
    weights = typical[collection.lexicon.columns(list(map(term_id, found)))]
    return tuple(text for _, text in sorted(zip(-weights, found.values(), strict=True))[:4])


def _fit(inside: Matrix, everywhere: Matrix, size: int) -> Matrix:
    """An F-measure that minds missing the group's notes more than matching others."""
    result: Matrix = inside / (0.7 * size + 0.3 * everywhere)
    return result


def _as_written(text: str, prose: str, language: str) -> tuple[str, bool]:
    """The phrase as a folder name, and whether the notes treat it as a proper noun."""
    if HAN_RUN.match(text):
        return text, False
    words, is_proper, lowered = [], True, prose.lower()
    for word in text.split():
        starts = (found.start() for found in re.finditer(rf"{re.escape(word.lower())}(?![a-z])", lowered))
        uses = Counter(prose[at : at + len(word)] for at in starts if MID_SENTENCE.fullmatch(prose, max(at - 2, 0), at))
        usual = next((use for use, _ in uses.most_common(1) if use.lower() == word.lower()), word)
        tail = usual if language == "en" else usual[1:]  # other languages capitalise all nouns, or all English ones
        is_proper &= bool(uses) and tail != tail.lower()
        words.append(usual if usual != usual.lower() else usual.capitalize())
    return " ".join(words), is_proper
