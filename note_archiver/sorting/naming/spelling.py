"""How some notes write a phrase, which tells a proper noun from a plain word."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from note_archiver.sorting import tuning
from note_archiver.sorting.text.words import HAN_RUN

NOT_PROSE = re.compile(r"^#.*|```[^`]*```|\[[^\]\n]*\]", re.MULTILINE)  # headings, code, links
MID_SENTENCE = re.compile(r"[a-z,] |.?[\u3001-\ud7a3] ?")  # the two characters before a word


class Prose:
    def __init__(self, texts: Iterable[str], language: str) -> None:
        self._text = NOT_PROSE.sub("", "\n".join(text[: tuning.HEAD_CHARACTERS] for text in texts))
        self._lowered = self._text.lower()
        self._language = language

    def __contains__(self, phrase: str) -> bool:
        return phrase.lower() in self._lowered

    def spelling(self, phrase: str) -> tuple[str, bool]:
        """The phrase as a folder name, and whether the notes treat it as a proper noun."""
        if HAN_RUN.match(phrase):
            return phrase, False
        words = []
        is_proper = True
        for word in phrase.split():
            uses = Counter(self._uses_in_mid_sentence(word))
            usual = uses.most_common(1)[0][0] if uses else word
            # Other languages capitalise all nouns, or all English ones, so there the first letter tells nothing.
            telling_letters = usual if self._language == "en" else usual[1:]
            if not uses or telling_letters == telling_letters.lower():
                is_proper = False
            words.append(usual.capitalize() if usual == usual.lower() else usual)
        return " ".join(words), is_proper

    def _uses_in_mid_sentence(self, word: str) -> Iterator[str]:
        wanted = word.lower()
        start = self._lowered.find(wanted)
        while start >= 0:
            end = start + len(wanted)
            use = self._text[start:end]
            word_goes_on = "a" <= self._lowered[end : end + 1] <= "z"
            if use.lower() == wanted and not word_goes_on and MID_SENTENCE.fullmatch(self._text, start - 2, start):
                yield use
            start = self._lowered.find(wanted, start + 1)
