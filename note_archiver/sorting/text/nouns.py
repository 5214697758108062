"""Words that people name folders after, in English and Chinese (`nouns.txt`).

One that marks a group of notes can name it. They also tell that 打印 and printing are one term.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from note_archiver.sorting.text.subjects import subjects
from note_archiver.sorting.text.words import HAN_RUN, term_id, terms, traditional


class Noun(NamedTuple):
    english: str
    chinese: str

    @property
    def is_product(self) -> bool:
        return self.english == self.chinese

    def name_in(self, language: str) -> str | None:
        if self.is_product or language == "en":
            return self.english
        if language == "zh-Hant":
            return traditional(self.chinese)
        return self.chinese if language == "zh" else None


@cache
def nouns() -> dict[str, Noun]:
    """By their English terms, joined by spaces."""
    lines = files(__package__).joinpath("nouns.txt").read_text("utf-8").splitlines()
    listed = [Noun(*line.split(" | ")) for line in lines if line]
    return {" ".join(terms(noun.english)): noun for noun in listed}


@cache
def translations() -> dict[int, int]:
    """From the id of a Chinese word to that of its English term, where that is one word."""
    pairs = [(key, noun.chinese) for key, noun in nouns().items()]
    pairs += [(subject.key, subject.names["zh"]) for subject in subjects()]
    return {
        term_id(chinese): term_id(key) for key, chinese in pairs if len(key.split()) == 1 and HAN_RUN.fullmatch(chinese)
    }
