"""What the planner knew beyond the plan's syntax, so that the editor need not read the plan's prose.

It is kept in the cache. Without it a plan can still be edited and applied, and all its prose counts as the user's.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from note_archiver import cache
from note_archiver.plan.model import Entry, Plan
from note_archiver.plan.render import description
from note_archiver.reasons import Reason


@dataclass(frozen=True)
class Details:
    entries: dict[str, Entry] = field(default_factory=dict)  # by path
    descriptions: frozenset[str] = frozenset()  # the lines that the planner wrote under its headings


def remember_details(folder_id: str, plan: Plan) -> None:
    stored = {
        "entries": [_stored(entry) for entry in plan.entries.values()],
        "descriptions": [description(plan, folder) for folder in plan.by_folder()],
    }
    cache.remember({_key(folder_id): json.dumps(stored).encode()})


def recall_details(folder_id: str) -> Details:
    key = _key(folder_id)
    try:
        stored = json.loads(cache.recall([key])[key])
        entries = {row["path"]: _restored(row) for row in stored["entries"]}
        return Details(entries, frozenset(stored["descriptions"]))
    except (LookupError, TypeError, ValueError, StopIteration):  # there are none, or another version wrote them
        return Details()


def _key(folder_id: str) -> str:
    return f"plan details {folder_id}"


def _stored(entry: Entry) -> dict[str, Any]:
    return vars(entry) | {"reason": entry.reason.stored() if entry.reason else None}


def _restored(row: dict[str, Any]) -> Entry:
    reason = row.pop("reason")
    return Entry(**row, reason=Reason.restored(reason) if reason else None)
