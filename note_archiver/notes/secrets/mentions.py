"""One credential word in its line: does the line give a secret, announce one, or only talk about it?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from note_archiver.notes.secrets import phrasing, words
from note_archiver.notes.secrets.shapes import has_likely_value

REACH = 120  # characters on each side of a label that bear on it
JOTTING_WORDS = 8
TITLE_WORDS = 6
TITLE_CASE = re.compile(r"[A-Z][\w'!]*+(?: [\w'!]++){1,5}")
NETWORK_LABELS = ("wifi", "wi-fi", "wlan", "login")


@dataclass(frozen=True)
class Mention:
    label: str
    is_strong: bool
    is_faint: bool
    before: str  # its sentence up to the label, in lower case
    after: str  # its line from the label on, in lower case and without asides
    written: str  # all that is within reach, as it was written
    written_after: str
    sentence_start: int  # in the line

    def gives_secret(self) -> bool:
        """Whether a value follows in the line."""
        if not self.is_strong and (self._is_named_field() or phrasing.USER_AND_VALUE.fullmatch(self.after)):
            return True
        if self.is_faint:
            return has_likely_value(_first_words(self.written_after, 6 if " " in self.label else 4))
        if not self.is_strong:
            return self._is_filled_field() or has_likely_value(_first_words(self.written_after, 7))
        if self._is_subject():
            return self._is_filled_subject()
        return self._has_connected_value() or self._is_jotting() or self._has_enclosed_value() or self._is_answered()

    def stands_by_secret(self) -> bool:
        """Whether a value may be anywhere in the line, even before the label."""
        if not self.is_strong:
            return False
        return self._points_back() or has_likely_value(self.written)

    def is_title(self) -> bool:
        """Whether the line only names secrets, as `Bank passwords` does."""
        if not self.is_strong and not words.WEAK_HEADING.fullmatch(self.label):
            return False
        if (
            self._is_advice()
            or len(phrasing.WORD.findall(self.before)) > TITLE_WORDS
            or phrasing.SYNTAX.search(self.before)
        ):
            return False
        return self._is_qualifier(self.after)

    def is_bracketed(self) -> bool:
        """`(the wifi password)`."""
        return self.before.startswith((" (", " （")) and self.after in (")", "）")

    def announces_secret(self) -> bool:
        """Whether a sentence breaks off before the value, as in `the password for the cabin is:`."""
        if not self.is_strong or self._is_subject() or self._is_advice():
            return False
        return bool(phrasing.LEADS_ON.search(self.after)) and len(phrasing.WORD.findall(self.after)) <= JOTTING_WORDS

    def may_announce_secret(self) -> bool:
        """`When it asks for a password, enter:` may lead on to a value as well as to advice."""
        return self.is_strong and not self._is_subject() and self.after.endswith((":", "："))

    def has_many_values(self) -> bool:
        return bool(words.MANY_VALUES.search(self.label))

    def _is_subject(self) -> bool:
        return bool(words.SUBJECT.match(self.after))

    def _is_advice(self) -> bool:
        return bool(words.ADVICE.search(self.before))

    def _is_qualifier(self, text: str) -> bool:
        """Whether it only says which secrets are meant: `passwords for work`, and `passwords 2024`."""
        text = text.strip(phrasing.MARKS + ":：")
        is_dated = self.has_many_values() and phrasing.DATE.fullmatch(text)
        return bool(is_dated or phrasing.QUALIFIER.fullmatch(text))

    def _points_back(self) -> bool:
        """`tulip is the password`."""
        rest = self.after.lstrip()
        ends_phrase = not phrasing.WORD.match(rest) or words.GRAMMAR.match(rest)
        return bool(
            ends_phrase and phrasing.VALUE_BEFORE.search(self.before) and not phrasing.NEGATION.search(self.before)
        )

    def _has_enclosed_value(self) -> bool:
        """`password "tulip"`, and `password (tulip)`."""
        aside = phrasing.ASIDE.match(self.written_after.lstrip())
        is_remark = not aside or _is_sentence(aside[0]) or self.has_many_values() or self._is_advice()
        return bool(phrasing.QUOTED.match(self.after)) or not is_remark

    def _is_answered(self) -> bool:
        """`I have a new password. It is tulip.`"""
        answer = phrasing.ANSWER.match(self.after)
        return bool(answer and not words.STATEMENT.match(self.after, answer.end()))

    def _is_filled_subject(self) -> bool:
        """`Password reset to tulip`, and `Password manager: tulip`."""
        rest = words.SUBJECT.sub("", self.after, count=1)
        sign = phrasing.FIELD.match(rest)
        if sign:
            return len(rest[sign.end() :].split()) == 1
        return self.after.startswith((" reset ", " changed ")) and bool(phrasing.NEW_VALUE.match(rest.lstrip()))

    def _is_named_field(self) -> bool:
        """`Token for the laptop: tulip`, and `the code to the shed is 318`."""
        field = phrasing.NAMED_FIELD.fullmatch(self.after)
        if not field or self._is_advice() or not _is_value(field["value"]):
            return False
        is_number = bool(re.search(r"\d{3}", field["value"]))
        return is_number or not (self.is_faint or words.STATEMENT.match(field["value"]))

    def _is_filled_field(self) -> bool:
        """`wifi: tulip`, and `the wifi is tulip`, but no sentence and no code."""
        is_network = self.label in NETWORK_LABELS
        sign = phrasing.FIELD.match(self.after)
        if sign:
            value = self.after[sign.end() :].strip(" *\t")
            return _is_value(value) and (self.label == "pass" or not _is_sentence(value))
        if self.label == "pass" and not phrasing.WORD.search(self.before):
            return self.after.startswith(" ") and len(self.after.split()) == 1
        if (is_network or self.label == "pass") and self.after.startswith((" is ", "是")):
            value = self.after.removeprefix(" is ").removeprefix("是")
            return len(value.split()) <= 3 and not words.STATEMENT.match(value)
        return is_network and " / " in self.after

    def _has_connected_value(self) -> bool:
        clause = phrasing.SENTENCE_END.split(self.written_after, maxsplit=1)[0]
        for connector in phrasing.CONNECTOR.finditer(self.after, 0, len(clause)):
            between = self.after[: connector.start()]
            value = self.after[connector.end() :].strip(" *\t")
            if not _is_value(value):
                return False
            if not phrasing.WORD.search(between) and connector["sign"]:
                return True
            if connector["sign"] and not (_is_sentence(value) and self._is_advice()):
                return True
            if self._is_value_of_verb(between, value):
                return True
        return bool(phrasing.CHANGED.search(self.before) and phrasing.NEW_VALUE.search(self.after))

    def _is_value_of_verb(self, between: str, value: str) -> bool:
        is_general = self.before.endswith((" a ", " an ")) or self.label.endswith("s") or self._is_advice()
        if value.startswith(("a ", "an ")) and not is_general:
            return len(value.split()) <= 4
        if words.STATEMENT.match(value):
            return False
        is_far = len(phrasing.WORD.findall(between)) > JOTTING_WORDS
        return not (_is_sentence(value) and (is_general or is_far))

    def _is_jotting(self) -> bool:
        """`Gmail password tulip`: a few words after the label that make no sentence."""
        rest = phrasing.CLAUSE_END.split(self.after.lstrip(" ,，"), maxsplit=1)[0].strip()
        if not _is_value(rest) or phrasing.FIELD.match(self.after):
            return False
        if self._is_qualifier(rest):  # `password for Gmail tulip`
            return rest.startswith("for ") and len(rest.split()) > 2 and not _is_sentence(rest.removeprefix("for "))
        if not self.label.isascii() and not self.after[0].isspace():  # Chinese needs no space
            is_short = len(rest) <= 8 and not words.GRAMMAR.search(self.before + rest) and not self._is_advice()
            return is_short or bool(phrasing.LATIN_VALUE.match(self.after))
        if self.after[0] == " " and TITLE_CASE.fullmatch(self.written_after.strip()):  # `password The Red Door`
            is_headline = self.label not in self.written  # which has a capital there too
            if not is_headline and not self._is_advice():
                return True
        if self.after[0] not in " ," or words.GRAMMAR.match(rest):
            return False
        return len(rest.split()) == 1 or self.before.endswith(" with ") or not self._is_advice()


def mentions(line: str) -> Iterator[Mention]:
    lower = words.lowered(line)
    for found in words.LABEL.finditer(lower):
        start, end = found.span()
        reach_start = max(0, start - REACH)
        sentence_ends = [stop.end() for stop in phrasing.SENTENCE_END.finditer(line, reach_start, start + 1)]
        sentence_start = max(sentence_ends, default=0)
        yield Mention(
            label=found[0],
            is_strong=found.lastgroup == "strong" or line[start:end] in ("PIN", "PINs"),
            is_faint=found.lastgroup == "faint",
            before=" " + lower[max(reach_start, sentence_start) : start],
            after=phrasing.ASIDE.sub("", lower[end : end + REACH]).rstrip(),
            written=line[reach_start : end + REACH],
            written_after=line[end : end + REACH],
            sentence_start=sentence_start,
        )


def _is_value(text: str) -> bool:
    return bool(text.strip(phrasing.MARKS + ":：|.。")) and not phrasing.CODE.match(text)


def _is_sentence(text: str) -> bool:
    return len(phrasing.WORD.findall(text)) > 3 and bool(words.GRAMMAR.search(text))


def _first_words(text: str, count: int) -> str:
    return " ".join(phrasing.SENTENCE_END.split(text, maxsplit=1)[0].split()[:count])
