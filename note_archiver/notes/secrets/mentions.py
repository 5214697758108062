"""One credential word in its line: does the line give a secret, announce one, or only talk about it?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from note_archiver.notes.secrets import words
from note_archiver.notes.secrets.shapes import has_likely_value

REACH = 120  # characters on each side of a label that bear on it
JOTTING_WORDS = 8
TITLE_WORDS = 6
NETWORK_LABELS = ("wifi", "wi-fi", "wlan", "login")

SENTENCE_END = re.compile(r"[.!?][ ]+(?=[A-Z])|[。！？]")
CLAUSE_END = re.compile(r"[,;，；。]|\.[ ]")
LATIN_VALUE = re.compile(r"\w{0,4}?[ ，,]?[a-z0-9]{3}")
ASIDE = re.compile(r"(?<![a-z])\((?![\"'])[^()]*\)|（[^（）]*）")
MARKS = " \t*_`'\"“”‘’「」【】[]<>#=~"
WORD = re.compile(r"[a-z0-9][!-~]*|[^\W\x00-\x7f]{1,3}")  # about three Chinese characters make a word
SIGN = r"[:：=|→⇒\t] | -+> | [ ]-+[ ] | [–—] | \.{3} | … | 】 | ^>"
FIELD = re.compile(rf"""[ *_`'"\]]* (?:{SIGN})""", re.VERBOSE)
CONNECTOR = re.compile(
    rf"""
    (?P<sign> {SIGN} )
  | (?: \b(?:is|was|are|were|be|remains|becomes|ist|lautet|est|es) | 's | ’s ) (?:[ ](?:now|still|just))? \b
  | (?: \b(?:changed|set|reset|updated)[ ]to | ^[ ]now | (?:,|then)[ ](?:type|enter|try) ) \b
  | [是为為] | [改换換设設]成 | ^[はは는은]
    """,
    re.VERBOSE,
)
CHANGED = re.compile(r"\b(?:changed?|set|reset|updated?|made|switched)[ ](?!an?[ ])")
NEW_VALUE = re.compile(r"\bto[ ](?!the |an? |be |something )")
VALUE_BEFORE = re.compile(
    r"""
    (?: \b(?:is|was|as|that's|it's)[ ](?:the|my|our|his|her|their|your) | [ ](?:is|as) | <-+ | ← )
      (?:[ ][\w'-]+){0,3} [ ]$
  | (?: 是 | 作[为為] | 就[是用] ) \w{0,8} $
    """,
    re.VERBOSE,
)
ANSWER = re.compile(r"[^.?!]{0,60}(?:[.?!][ ]+it(?:[ ]is|['’]s)[ ]|[?？][ ]*(?=\S+$))")
QUOTED = re.compile(r"""["']? [ (,]{1,3} ["'`“‘「] \w | [「“]""", re.VERBOSE)
CODE = re.compile(
    r"""
    (?: (?:await[ ]|new[ ])? [a-z_][a-z_.]*+ (?: \( .* \) | \[ .* \] ) [;,]?    # a call or a lookup
      | (?:self|this|process|os|req|request|config|settings|user) \.[a-z_.]+ [;,]?
      | \$\{.*\} | \{\{.*\}\} | <[a-z_ -]+>                                    # a placeholder
      | (?:str|string|text|int|bool|boolean|bytes|none|null|nil|true|false|password|token) (?:[,;)].*)?
    ) $
    """,
    re.VERBOSE,
)
LEADS_ON = re.compile(r"(?:[:：=]|: ?[|>]-?|->|\bis|\bare|\bbelow|\bfollows?|如下|[是为為])[\s*_.。]*$")
DATE = re.compile(r"(?:19|20)\d\d(?:[ ._-]\d\d?){0,2}")
NEGATION = re.compile(r"\b(?:never|not|avoid|what|how|why|if)\b|n['’]t|不|什[么麼]")
SYNTAX = re.compile(r"[={}$\\]|<[a-z]+[ :]|\w[./]\w+/|\w/\w+-")  # of code or a path
QUALIFIER = re.compile(
    r"""
    (?: (?:for|to|of|at|and|&)[ ][^:=]{1,40} | list | backup | book | etc\.? | old | new | copy | \d\d?
      | [本表单單簿] | 列表 | 清[单單] | [记記][录錄] | 大全 | [汇彙匯][总總]
      | [备備](?:忘[录錄]?|份) | 合集 | 整理 | 信息 | [资資]料 )?
    """,
    re.VERBOSE,
)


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
        if self.is_faint:
            return has_likely_value(_first_words(self.written_after, 4))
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
        if self._is_advice() or len(WORD.findall(self.before)) > TITLE_WORDS or SYNTAX.search(self.before):
            return False
        return self._is_qualifier(self.after)

    def announces_secret(self) -> bool:
        """Whether a sentence breaks off before the value, as in `the password for the cabin is:`."""
        if not self.is_strong or self._is_subject() or self._is_advice():
            return False
        return bool(LEADS_ON.search(self.after)) and len(WORD.findall(self.after)) <= JOTTING_WORDS

    def has_many_values(self) -> bool:
        return bool(words.MANY_VALUES.search(self.label))

    def _is_subject(self) -> bool:
        return bool(words.SUBJECT.match(self.after))

    def _is_advice(self) -> bool:
        return bool(words.ADVICE.search(self.before))

    def _is_qualifier(self, text: str) -> bool:
        """Whether it only says which secrets are meant: `passwords for work`, and `passwords 2024`."""
        text = text.strip(MARKS + ":：")
        is_dated = self.has_many_values() and DATE.fullmatch(text)
        return bool(is_dated or QUALIFIER.fullmatch(text))

    def _points_back(self) -> bool:
        """`tulip is the password`."""
        rest = self.after.lstrip()
        ends_phrase = not WORD.match(rest) or words.GRAMMAR.match(rest)
        return bool(ends_phrase and VALUE_BEFORE.search(self.before) and not NEGATION.search(self.before))

    def _has_enclosed_value(self) -> bool:
        """`password "tulip"`, and `password (tulip)`."""
        aside = ASIDE.match(self.written_after.lstrip())
        is_remark = not aside or _is_sentence(aside[0]) or self.has_many_values() or self._is_advice()
        return bool(QUOTED.match(self.after)) or not is_remark

    def _is_answered(self) -> bool:
        """`I have a new password. It is tulip.`"""
        answer = ANSWER.match(self.after)
        return bool(answer and not words.STATEMENT.match(self.after, answer.end()))

    def _is_filled_subject(self) -> bool:
        """`Password reset to tulip`, and `Password manager: tulip`."""
        rest = words.SUBJECT.sub("", self.after, count=1)
        sign = FIELD.match(rest)
        if sign:
            return len(rest[sign.end() :].split()) == 1
        return self.after.startswith((" reset ", " changed ")) and bool(NEW_VALUE.match(rest.lstrip()))

    def _is_filled_field(self) -> bool:
        """`wifi: tulip`, and `the wifi is tulip`, but no sentence and no code."""
        is_network = self.label in NETWORK_LABELS
        sign = FIELD.match(self.after)
        if sign:
            value = self.after[sign.end() :].strip(" *\t")
            return _is_value(value) and (self.label == "pass" or not _is_sentence(value))
        if self.label == "pass" and not WORD.search(self.before):
            return self.after.startswith(" ") and len(self.after.split()) == 1
        if is_network and self.after.startswith(" is "):
            value = self.after.removeprefix(" is ")
            return len(value.split()) <= 3 and not words.STATEMENT.match(value)
        return is_network and " / " in self.after

    def _has_connected_value(self) -> bool:
        clause = SENTENCE_END.split(self.written_after, maxsplit=1)[0]
        for connector in CONNECTOR.finditer(self.after, 0, len(clause)):
            between = self.after[: connector.start()]
            value = self.after[connector.end() :].strip(" *\t")
            if not _is_value(value):
                return False
            if not WORD.search(between) and connector["sign"]:
                return True
            if connector["sign"] and not (_is_sentence(value) and self._is_advice()):
                return True
            if self._is_value_of_verb(between, value):
                return True
        return bool(CHANGED.search(self.before) and NEW_VALUE.search(self.after))

    def _is_value_of_verb(self, between: str, value: str) -> bool:
        if words.STATEMENT.match(value):
            return False
        is_general = self.before.endswith((" a ", " an ")) or self.label.endswith("s") or self._is_advice()
        is_far = len(WORD.findall(between)) > JOTTING_WORDS
        return not (_is_sentence(value) and (is_general or is_far))

    def _is_jotting(self) -> bool:
        """`Gmail password tulip`: a few words after the label that make no sentence."""
        rest = CLAUSE_END.split(self.after.lstrip(" ,，"), maxsplit=1)[0].strip()
        if not _is_value(rest) or FIELD.match(self.after):
            return False
        if self._is_qualifier(rest):  # `password for Gmail tulip`
            return rest.startswith("for ") and len(rest.split()) > 2 and not _is_sentence(rest.removeprefix("for "))
        if not self.label.isascii() and not self.after[0].isspace():  # Chinese needs no space
            is_short = len(rest) <= 8 and not words.GRAMMAR.search(self.before + rest) and not self._is_advice()
            return is_short or bool(LATIN_VALUE.match(self.after))
        if self.after[0] not in " ,\u3000" or words.GRAMMAR.match(rest):
            return False
        return len(rest.split()) == 1 or self.before.endswith(" with ") or not self._is_advice()


def mentions(line: str) -> Iterator[Mention]:
    lower = words.lowered(line)
    for found in words.LABEL.finditer(lower):
        start, end = found.span()
        reach_start = max(0, start - REACH)
        sentence_ends = [stop.end() for stop in SENTENCE_END.finditer(line, reach_start, start + 1)]
        sentence_start = max(sentence_ends, default=0)
        yield Mention(
            label=found[0],
            is_strong=found.lastgroup == "strong" or line[start:end] in ("PIN", "PINs"),
            is_faint=found.lastgroup == "faint",
            before=" " + lower[max(reach_start, sentence_start) : start],
            after=ASIDE.sub("", lower[end : end + REACH]).rstrip(),
            written=line[reach_start : end + REACH],
            written_after=line[end : end + REACH],
            sentence_start=sentence_start,
        )


def _is_value(text: str) -> bool:
    return bool(text.strip(MARKS + ":：|.。")) and not CODE.match(text)


def _is_sentence(text: str) -> bool:
    return len(WORD.findall(text)) > 3 and bool(words.GRAMMAR.search(text))


def _first_words(text: str, count: int) -> str:
    return " ".join(SENTENCE_END.split(text, maxsplit=1)[0].split()[:count])
