"""What the planner knew of each note beyond its line, so that the TUI can show it at once. It is kept in the cache."""

import json
from typing import Any

from note_archiver import cache
from note_archiver.plan.model import Entry, Evidence, Plan
from note_archiver.reasons import Reason


def remember_details(folder_id: str, plan: Plan) -> None:
    stored = [_stored(entry) for entry in plan.entries.values()]
    cache.remember({_key(folder_id): json.dumps(stored).encode()})


def recall_details(folder_id: str) -> dict[str, Entry]:
    """By path."""
    key = _key(folder_id)
    try:
        return {row["path"]: _restored(row) for row in json.loads(cache.recall([key])[key])}
    except (LookupError, TypeError, ValueError, StopIteration):  # there are none, or another version wrote them
        return {}


def _key(folder_id: str) -> str:
    return f"plan details {folder_id}"


def _stored(entry: Entry) -> dict[str, Any]:
    reason = entry.reason.stored() if entry.reason else None
    return vars(entry) | {"reason": reason, "evidence": list(map(vars, entry.evidence))}


def _restored(row: dict[str, Any]) -> Entry:
    reason = row.pop("reason")
    evidence = tuple(Evidence(**each) for each in row.pop("evidence", ()))
    return Entry(**row, evidence=evidence, reason=Reason.restored(reason) if reason else None)
