"""The names that a group of notes could have: ordinary subjects, ordinary nouns, and phrases of their own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from note_archiver.notes.names import legal_name
from note_archiver.sorting import tuning
from note_archiver.sorting.naming.spelling import Prose
from note_archiver.sorting.naming.statistics import PileStatistics
from note_archiver.sorting.text.nouns import Noun, nouns
from note_archiver.sorting.text.phrases import DATA_FORMATS
from note_archiver.sorting.text.subjects import Subject, subject_named, subjects
from note_archiver.sorting.text.words import HAN_RUN, terms
from note_archiver.sorting.vectors.arrays import Matrix, Rows, even_sample, top_k
from note_archiver.sorting.vectors.collection import Collection


@dataclass(frozen=True)
class Name:
    text: str
    score: float  # about 1 if it describes every note of the group and no other
    subject: Subject | None = None
    noun: Noun | None = None
    is_plain_word: bool = False

    @cached_property
    def key(self) -> str:
        """The same for names that mean the same."""
        english = self.text
        if self.subject:
            english = self.subject.names["en"]
        elif self.noun:
            english = self.noun.english
        return " ".join(terms(english)) or self.text.lower()


class Group:
    def __init__(self, collection: Collection, statistics: PileStatistics, rows: Rows) -> None:
        self._collection = collection
        self._statistics = statistics
        self._places = statistics.places(rows)
        self._sample = even_sample(rows, tuning.GROUP_SAMPLE)
        profiles = [collection.profiles[row] for row in self._sample]
        self.language = Counter(profile.language for profile in profiles).most_common(1)[0][0]

        # For each phrase, its spelling in each note that has it in a title or a label, and whether in a label.
        self._headlined: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        for profile in profiles:
            for key, phrase in profile.phrases.items():
                self._headlined[key].append(phrase)

    def candidates(self, floor: float) -> list[Name]:
        """Those that score over `floor`."""
        names = list(self._subject_names())
        likely_subjects = {name.subject for name in names if name.score > tuning.FAIR_NAME / 2}
        names += self._noun_names()
        best = max((name.score for name in names), default=0)
        names += self._own_names(likely_subjects, max(floor, tuning.OUTCLASSED * best))
        return [name for name in names if name.score > floor]

    def _subject_names(self) -> Iterator[Name]:
        scores = self._statistics.subject_scores(self._places)
        for index in _best(scores):
            subject = subjects()[index]
            weight = tuning.SUBJECT_NAME
            if subject.is_product and subject.key:  # notes can sound like Vim's without being about Vim
                weight = _prominence(tuning.UNSEEN_PHRASE, self._statistics.share_mentioning(subject.key, self._places))
            text = subject.name_in(self.language)
            if text:
                yield Name(text, weight * float(scores[index]), subject)

    def _noun_names(self) -> Iterator[Name]:
        vocabulary = self._collection.vocabulary
        # Only an encoder can tell whether a noun is meant in its usual sense.
        weight = tuning.NOUN_NAME if self._collection.embedder.understands(self.language) else tuning.PLAIN_WORD_NAME
        for index in _best(vocabulary.for_nouns(self._statistics.term_scores(self._places))):
            key, noun = vocabulary.nouns[index]
            text = noun.name_in(self.language)
            if not text or (" " in key and text not in self._prose):
                continue
            headlines = max(len(self._headlined.get(spelling, ())) for spelling in (key, noun.chinese))
            prominence = _prominence(0 if key in DATA_FORMATS else tuning.UNSEEN_WORD, headlines / len(self._sample))
            yield Name(text, weight * prominence * self._statistics.phrase_score(key, self._places), noun=noun)

    def _own_names(self, likely_subjects: set[Subject | None], floor: float) -> Iterator[Name]:
        commonest = sorted(self._headlined, key=lambda key: -len(self._headlined[key]))
        for key in commonest[: 2 * tuning.NAME_CANDIDATES]:
            headlines = len(self._headlined[key])
            least = tuning.UNSEEN_PHRASE if " " in key else tuning.UNSEEN_WORD
            fit = self._statistics.phrase_score(key, self._places)
            score = fit * _prominence(least, headlines / len(self._sample))
            if fit < tuning.CORNER_PHRASE:
                score *= fit / tuning.CORNER_PHRASE
            if headlines == 1:
                score /= 2
            name = self._own_name(key, likely_subjects) if score > floor else None
            if name:
                yield replace(name, score=score * name.score)

    def _own_name(self, key: str, likely_subjects: set[Subject | None]) -> Name | None:
        """The phrase as a name, scored by how far its kind is trusted."""
        text = Counter(text for text, _ in self._headlined[key]).most_common(1)[0][0]
        labels = sum(is_label for _, is_label in self._headlined[key])
        spelling, is_proper = self._prose.spelling(text)
        subject = subject_named(text)
        if not (subject in likely_subjects or is_proper or labels):
            subject = None  # a window is not Windows
        noun = nouns().get(key)
        known = subject or noun
        if known and (known.is_product or labels < 2):  # else the user's own tag keeps its spelling
            spelling = known.name_in(self.language) or spelling
        spelling = legal_name(spelling, tuning.NAME_CHARACTERS)
        if not spelling:
            return None

        if labels > 1 or is_proper or subject:
            return Name(spelling, 1.0, subject, noun)
        is_compound = " " in key or (HAN_RUN.match(text) and len(text) > 2)
        if noun or is_compound:
            return Name(spelling, tuning.NOUN_NAME, noun=noun)
        return Name(spelling, tuning.PLAIN_WORD_NAME, is_plain_word=True)

    @cached_property
    def _prose(self) -> Prose:
        rows = self._sample[: tuning.PROSE_SAMPLE]
        return Prose((self._collection.notes[row].masked for row in rows), self.language)


def _best(scores: Matrix) -> list[int]:
    return [index for index in top_k(scores[None], tuning.NAME_CANDIDATES)[0].tolist() if scores[index] > 0]


def _prominence(least: float, share: float) -> float:
    """From `least` up to 1, as more of the notes put the name forward themselves."""
    return min(1.0, least + tuning.PROMINENCE_SLOPE * share)
