"""A rule's `folder`, filled in for one note."""

import re

from note_archiver.archiving.catalogue import Record
from note_archiver.notes.names import folded, legal_name
from note_archiver.notes.properties import named_by
from note_archiver.notes.scan import why_unlisted
from note_archiver.notes.secrets import name_holds_secret
from note_archiver.rule import BUILT_IN, PLACEHOLDER, placeholders

DATE_DIGITS = {"year": r"\d{4}", "month": r"\d\d"}


class Template:
    def __init__(self, typed: str) -> None:
        self._text = typed.replace("\\", "/").strip("/")
        names = placeholders(typed)
        self.properties = [name for name in names if name not in BUILT_IN]
        self.needs_date = any(name in DATE_DIGITS for name in names)
        self.fixed_part = self._text.partition("{")[0].rpartition("/")[0] if names else self._text

    def can_name(self, record: Record) -> bool:
        """Whether the note has a usable value for each property."""
        return all(_as_name(record, key) for key in self.properties)

    def filled(self, record: Record, here: str) -> str:
        folder = PLACEHOLDER.sub(lambda found: _value(found[1].strip().lower(), record, here), self._text)
        return "/".join(name.strip() for name in folder.split("/") if name.strip() not in ("", "."))

    def has_led_to(self, folder: str, record: Record) -> bool:
        """Whether the rule could have put the note here, from another folder or before its file's date changed."""
        if self._text.strip().lower() == "{here}":
            return True
        pattern = "/".join(self._name_pattern(name, record) for name in self._text.split("/") if name)
        pattern = pattern.replace("/.*", "(?:/.*)?").replace(".*/", "(?:.*/)?")  # {here} is empty at the top
        return re.fullmatch(pattern, folded(folder)) is not None

    def _name_pattern(self, name: str, record: Record) -> str:
        pattern = ""
        for place, piece in enumerate(PLACEHOLDER.split(name.strip())):
            key = piece.strip().lower()
            if place % 2 == 0:
                pattern += re.escape(folded(piece))
            elif key == "here":
                pattern += ".*"
            elif key in DATE_DIGITS and (record.created is None or record.created.source in ("file", "git")):
                pattern += DATE_DIGITS[key]
            else:
                pattern += re.escape(folded(_value(key, record, "")))
        return pattern


def _value(key: str, record: Record, here: str) -> str:
    if key == "here":
        return here
    if key not in DATE_DIGITS:
        return _as_name(record, key)
    assert record.created
    return f"{record.created.day.year}" if key == "year" else f"{record.created.day.month:02}"


def _as_name(record: Record, key: str) -> str:
    """A property's first value as one legal name, or ''. Values that are withheld never reach a record."""
    values = record.facts.properties.get(key)
    name = legal_name(named_by(values[0])) if values else ""
    return "" if not name or why_unlisted(name) or name_holds_secret(name) else name
