"""What rules and archiving need to know of a note's content. It holds no withheld text, so it can be stored."""

import hashlib
import json
import re
from dataclasses import dataclass, field

from note_archiver.notes.names import folded
from note_archiver.notes.note import HEAD, Note
from note_archiver.notes.privacy import why_not_sorted
from note_archiver.notes.properties import Properties, properties_of
from note_archiver.notes.secrets import mask_note

MAX_VALUE = 200  # characters
OPEN_TASK = re.compile(r"^[ \t]*+(?:[-*+] \[ \] |\*+ TODO |☐)", re.MULTILINE)


@dataclass(frozen=True)
class Facts:
    properties: Properties = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # as written
    has_open_tasks: bool = False
    must_stay: bool = False  # it is pinned by `archive: false`, or is a plan
    is_empty: bool = False
    blobs: list[str] = field(default_factory=list)  # the ids that git may have for it

    @classmethod
    def of(cls, note: Note, data: bytes = b"") -> "Facts":
        shown = _Shown(note)
        properties = {
            key: [value[:MAX_VALUE] for value in values if value in shown]
            for key, values in properties_of(note.text[:HEAD]).items()
            if key in shown
        }
        outline = note.outline()
        is_empty = not note.text.strip()
        return cls(
            properties=properties,
            tags=[tag for tag in outline.tags if tag in shown],
            links=[link for link in outline.links if link in shown],
            has_open_tasks=bool(OPEN_TASK.search(note.text)),
            must_stay=not is_empty and why_not_sorted(note) is not None,
            is_empty=is_empty,
            blobs=blob_ids(data) if data else [],
        )

    def pack(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def unpack(cls, data: bytes) -> "Facts":
        return cls(**json.loads(data))


class _Shown:
    """The words of a note that are withheld nowhere in it."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self._texts: tuple[str, str] | None = None

    def __contains__(self, words: str) -> bool:
        text, masked = self._both()
        if text == masked:
            return True
        wanted = folded(words.strip("[]"))
        return 0 < text.count(wanted) == masked.count(wanted)

    def _both(self) -> tuple[str, str]:
        if self._texts is None:
            note = self._note
            masked = mask_note(note.path, note.unbroken) if note.unbroken else note.masked
            self._texts = (folded(note.unbroken or note.text), folded(masked))
        return self._texts


def blob_ids(data: bytes) -> list[str]:
    """As it is, and with the line ends that git stores for Windows."""
    forms = dict.fromkeys([data, data.replace(b"\r\n", b"\n")])
    return [hashlib.sha1(b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest() for form in forms]
