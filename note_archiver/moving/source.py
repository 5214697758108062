"""A file's text tied to its bytes, so that an edit leaves every other byte alone."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from note_archiver.errors import Explained, Unreadable
from note_archiver.notes.text import encoding_of
from note_archiver.reasons import Reason
from note_archiver.reasons.links import Unlinkable

Patch = tuple[int, int, str]  # start, end, and what goes there
# The mark stays in the text, so that offsets count it.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class CannotRelink(Explained):
    """`keys` are the name keys of the links at fault."""

    def __init__(self, reason: Reason, keys: set[str] | None = None) -> None:
        super().__init__(reason)
        self.keys = keys or set()


@dataclass(frozen=True)
class EncodedText:
    data: bytes
    codec: str

    @classmethod
    def of(cls, data: bytes, candidates: Sequence[str]) -> "EncodedText":
        codec = encoding_of(data, candidates)
        codec = next((name for mark, name in MARKS.items() if data.startswith(mark)), codec)
        if data.isascii() and data.decode(codec, "replace") == data.decode():
            codec = "utf-8"  # what its editor will take it for once a link needs more than ASCII
        return cls(data, codec)

    @cached_property
    def text(self) -> str:
        return self.data.decode(self.codec, "replace")

    def patched(self, patches: list[Patch], candidates: Sequence[str]) -> "EncodedText":
        """Re-encoding may change bytes, so only the patches are encoded and spliced in."""
        pieces = []
        expected = []
        characters_done = 0
        bytes_done = 0
        try:
            for start, end, new in patches:
                kept = self.text[characters_done:start]
                kept_end = bytes_done + len(kept.encode(self.codec))
                pieces += [self.data[bytes_done:kept_end], new.encode(self.codec)]
                expected += [kept, new]
                characters_done = end
                bytes_done = kept_end + len(self.text[start:end].encode(self.codec))
            data = b"".join(pieces) + self.data[bytes_done:]
            result = EncodedText(data, self.codec) if self.codec == "utf-8" else EncodedText.of(data, candidates)
        except (UnicodeError, Unreadable) as error:
            raise CannotRelink(Unlinkable.ENCODING_TOO_NARROW(codec=self.codec)) from error
        if result.text != "".join(expected) + self.text[characters_done:]:
            raise CannotRelink(Unlinkable.ENCODING_WOULD_CHANGE(codec=self.codec))
        return result
