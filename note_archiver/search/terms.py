"""Text to the terms that it is found by.

Unlike sorting, search keeps numbers and little words, since an error message is made of them. Scripts without spaces
are cut into letters and pairs of letters, which finds more than a dictionary does, and needs none to be loaded.
"""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from operator import add
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray

from note_archiver.sorting.text.words import HAN, HAN_RUN, WORDS_CACHED, simplified

UNSPACED = f"{HAN}\u3041-\u30fa\u30fc\uac00-\ud7a3\u0e01-\u0e4e"  # Chinese, Japanese, Korean and Thai
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
LETTER = rf"[^\W_{UNSPACED}]"
WORD = re.compile(rf"{LETTER}++(?:[\u0900-\u0963\u0970-\u0dff]++{LETTER}*+)*+(?:\+\+)?")  # with Indic vowel signs
ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+)?")
UNIT = re.compile(f"{UNSPACED_RUN.pattern}|{WORD.pattern}")
ACCENT = re.compile("[\u0300-\u036f]")
SPELT_BYTES = 6  # of a term's number are its first letters, and the other two are a hash
NO_LETTER = b"\xff"  # is never a byte of UTF-8


def normalised(text: str) -> str:
    """Without differences of case, accent, width, or Traditional and Simplified Chinese. It has the same lines."""
    if text.isascii():
        return text.lower()
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", text))
    text = unicodedata.normalize("NFC", bare).casefold()
    try:
        "".join(HAN_RUN.findall(text)).encode("gb2312")
    except UnicodeEncodeError:  # only now is the converter worth loading
        return simplified(text)
    return text


def terms(text: str) -> list[str]:
    """Of normalised text."""
    if text.isascii():
        return list(map(_stem, ASCII_WORD.findall(text)))
    found = list(map(_stem, WORD.findall(text)))
    for run in UNSPACED_RUN.findall(text):
        found += run
        found += map(add, run, run[1:])
    return found


@lru_cache(maxsize=WORDS_CACHED)
def term_id(term: str) -> int:
    """Terms that start alike have numbers that lie together."""
    spelling = term.encode()
    checksum = crc32(spelling) & 0xFFFF if len(spelling) > SPELT_BYTES else 0
    return _padded(spelling[:SPELT_BYTES], b"\0") | checksum


def term_ids(text: str) -> NDArray[np.uint64]:
    """The numbers of all its `terms`, in a fraction of the time: a long Chinese note has thousands."""
    if text.isascii():
        return np.fromiter(map(_word_id, ASCII_WORD.findall(text)), np.uint64)
    words = np.fromiter(map(_word_id, WORD.findall(text)), np.uint64)
    spelling = "\0\0\0".join(UNSPACED_RUN.findall(text)).encode()  # each of these letters has three bytes
    letters = np.frombuffer(spelling, np.uint8).reshape(-1, 3) @ np.array([1 << 56, 1 << 48, 1 << 40], np.uint64)
    is_letter = letters > 0
    pairs = letters[:-1] | letters[1:] >> np.uint64(24)
    return np.concatenate([words, letters[is_letter], pairs[is_letter[:-1] & is_letter[1:]]])


def id_range(start: bytes) -> tuple[int, int]:
    """The least and the greatest number of a term that starts so."""
    return _padded(start[:SPELT_BYTES], b"\0"), _padded(start[:SPELT_BYTES], NO_LETTER)


def tag_id(tag: str) -> int:
    return label_id("#" + normalised(tag).replace(" ", "-"))


def name_id(name: str) -> int:
    return label_id("=" + "".join(UNIT.findall(normalised(name))))


def label_id(label: str) -> int:
    """For a fact about a note, which is kept among its terms."""
    return int.from_bytes(NO_LETTER + blake2b(label.encode(errors="replace"), digest_size=7).digest())


def _padded(start: bytes, filler: bytes) -> int:
    return int.from_bytes(start.ljust(8, filler))


@lru_cache(maxsize=WORDS_CACHED)
def _word_id(word: str) -> int:
    return term_id(_stem(word))


@lru_cache(maxsize=WORDS_CACHED)
def _stem(word: str) -> str:
    language = "russian" if "а" <= word[0] <= "ё" else "english"
    return str(Stemmer.Stemmer(language, 0).stemWord(word))  # threads cannot share one


ENGLISH = label_id("English")
FIRST_LABEL = _padded(NO_LETTER, b"\0")
