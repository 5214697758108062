"""The names that a group of notes could have: ordinary subjects, ordinary nouns, and phrases of their own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from note_archiver.notes.names import legal_name
from note_archiver.sorting.naming.statistics import Pile
from note_archiver.sorting.text.nouns import Noun, nouns
from note_archiver.sorting.text.phrases import DATA_FORMATS, phrases
from note_archiver.sorting.text.subjects import Subject, subject_named, subjects
from note_archiver.sorting.text.words import HAN_RUN, term_id, terms
from note_archiver.sorting.vectors.arrays import Rows, spread, top
from note_archiver.sorting.vectors.collection import Collection

Spellings = dict[str, list[tuple[str, bool]]]  # for each phrase, how the notes that put it forward wrote it

SAMPLE = 60
WORTHY = 0.5  # a phrase that fits less than this names only a corner of the group
WEAK, TELLING = 0.3, 0.35
OUTCLASSED = 0.3  # of the best score
NOT_PROSE = re.compile(r"^#.*|```[^`]*```|\[[^\]\n]*\]", re.MULTILINE)
MID_SENTENCE = re.compile(r"[a-z,] |.?[\u3001-\ud7a3] ?")
# How much a name is trusted, by what it is.
ORDINARY, PROPER, NOUN, COMPOUND, COMMON, TOPICAL = 1.2, 1.0, 0.85, 0.8, 0.65, 0.1
UNCHECKED = 0.75  # for a noun, when no encoder can tell whether it is meant so


@dataclass(frozen=True)
class Name:
    text: str
    score: float  # about 1 if it describes every note of the group and no other
    subject: Subject | None = None
    noun: Noun | None = None
    is_plain_word: bool = False

    def narrows(self, other: "Name") -> bool:
        """True of Java beside Programming, and of Clean Architecture beside Architecture."""
        if self.subject and other.subject:
            return self.subject.broader == other.subject.names["en"]
        return not other.subject and set(other.key.split()) < set(self.key.split())

    @cached_property
    def key(self) -> str:
        """The same for names that mean the same."""
        english = self.subject.names["en"] if self.subject else self.noun.english if self.noun else self.text
        return " ".join(terms(english)) or self.text.lower()


class Group:
    def __init__(self, collection: Collection, pile: Pile, rows: Rows) -> None:
        self._collection, self._pile, self._places = collection, pile, pile.places(rows)
        self._sample = spread(rows, SAMPLE)
        self._profiles = [collection.profiles[row] for row in self._sample]
        self.language = Counter(profile.language for profile in self._profiles).most_common(1)[0][0]
        self._term_fits = pile.term_fits(self._places)
        self._headlined: Spellings = defaultdict(list)
        for profile in self._profiles:
            for key, phrase in profile.phrases.items():
                self._headlined[key].append(phrase)

    def candidates(self, floor: float) -> list[Name]:
        found = list(self._subject_names())
        likely = {name.subject for name in found if name.score > 0.15}
        found += self._noun_names()
        outclassed = OUTCLASSED * max((name.score for name in found), default=0)
        found += self._own_names(self._headlined, likely, max(floor, outclassed, 0.05))
        if floor < WEAK and all(name.score < WEAK for name in found):
            found += self._own_names(self._telling_words(), likely, floor)
        return [name for name in found if name.score > floor]

    def _subject_names(self) -> Iterator[Name]:
        fits = self._pile.subject_fits(self._places)
        for index in top(fits[None], 8)[0]:
            subject, score = subjects()[index], float(fits[index])
            if not subject.is_product:
                score *= ORDINARY
            elif subject.key:  # notes can sound like Vim's without being about Vim
                score *= min(1.0, 0.3 + 1.4 * self._pile.share(subject.key, self._places))
            if score > 0 and (text := subject.name_in(self.language)):
                yield Name(text, score, subject)

    def _noun_names(self) -> Iterator[Name]:
        lexicon = self._collection.lexicon
        trust = NOUN * (1 if self._collection.meaning.understands(self.language) else UNCHECKED)
        fits = lexicon.of_nouns(self._term_fits)
        for index in top(fits[None], 5)[0]:
            key, noun = lexicon.nouns[index]
            text = noun.name_in(self.language)
            if text and fits[index] > 0.1 and (" " not in key or text.lower() in self._lowered_prose):
                headlined = max(len(self._headlined.get(spelling, ())) for spelling in (key, noun.chinese))
                prominence = min(1.0, (0 if key in DATA_FORMATS else 0.55) + 1.5 * headlined / len(self._sample))
                yield Name(text, trust * prominence * self._pile.phrase_fit(key, self._places) ** 0.9, noun=noun)

    def _own_names(self, spellings: Spellings, likely: set[Subject | None], floor: float) -> Iterator[Name]:
        for key in sorted(spellings, key=lambda key: -len(spellings[key]))[:12]:
            fit, headlined = self._pile.phrase_fit(key, self._places), len(spellings[key])
            prominence = min(1.0, (0.3 if " " in key else 0.7) + 1.5 * headlined / len(self._sample))
            score = fit * min(1.0, fit / WORTHY) * prominence * (1 if headlined > 1 else max(0.5, fit**2))
            if score > floor and (name := self._own_name(key, spellings[key], likely)):
                trust = max(name.score, 0.8 * fit)
                yield Name(name.text, score * trust, name.subject, name.noun, name.score < COMPOUND)

    def _own_name(self, key: str, spellings: list[tuple[str, bool]], likely: set[Subject | None]) -> Name | None:
        """The phrase as a name, scored by how far its kind is trusted."""
        text = Counter(text for text, _ in spellings).most_common(1)[0][0]
        spelling, is_proper = self._as_written(text)
        labelled, subject, noun = sum(is_label for _, is_label in spellings), subject_named(text), nouns().get(key)
        subject = subject if subject in likely or is_proper or labelled else None  # a window is not Windows
        if (known := subject or noun) and (known.is_product or labelled < 2):
            spelling = known.name_in(self.language) or spelling
        if labelled > 1 or is_proper or subject:
            trust = PROPER
        elif noun or " " in key or (HAN_RUN.match(text) and len(text) > 2):
            trust = COMPOUND + TOPICAL * self._pile.is_cue(key)
        else:
            trust = COMMON + TOPICAL * self._pile.is_cue(key)
        return Name(legal, trust, subject, noun) if (legal := legal_name(spelling, 40)) else None

    def _telling_words(self) -> Spellings:
        """Where titles do not help: words of the text that much of the group uses, and few others."""
        columns = [column for column in top(self._term_fits[None, :-1], 5)[0] if self._term_fits[column] > TELLING]
        lexicon, wanted = self._collection.lexicon, np.zeros(len(self._term_fits), bool)
        wanted[columns] = True
        quotes = (pair for profile in self._profiles for pair in zip(profile.quotes, profile.quote_ids, strict=True))
        telling = islice((quote for quote, ids in quotes if columns and wanted[lexicon.columns(ids)].any()), 10)
        found = phrases(list(telling), [], [], self.language)
        return {key: [found[key]] * len(self._sample) for key in found if wanted[lexicon.columns([term_id(key)])[0]]}

    def _as_written(self, text: str) -> tuple[str, bool]:
        """The phrase as a folder name, and whether the notes treat it as a proper noun."""
        if HAN_RUN.match(text):
            return text, False
        words, is_proper, prose = [], True, self._prose
        for word in text.split():
            starts = _word_starts(word.lower(), self._lowered_prose)
            uses = Counter(prose[at : at + len(word)] for at in starts if MID_SENTENCE.fullmatch(prose, at - 2, at))
            usual = next((use for use, _ in uses.most_common(1) if use.lower() == word.lower()), word)
            tail = usual if self.language == "en" else usual[1:]  # others capitalise all nouns, or all English ones
            is_proper &= bool(uses) and tail != tail.lower()
            words.append(usual if usual != usual.lower() else usual.capitalize())
        return " ".join(words), is_proper

    @cached_property
    def _prose(self) -> str:
        return NOT_PROSE.sub("", "\n".join(self._collection.notes[row].masked[:1200] for row in self._sample[:20]))

    @cached_property
    def _lowered_prose(self) -> str:
        return self._prose.lower()


def _word_starts(word: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        if not "a" <= text[at + len(word) : at + len(word) + 1] <= "z":
            yield at
