"""What the planner knew of each note beyond its line, so that the TUI can show it at once. It is kept in the index."""

import json
from typing import Any

from note_archiver.index.store import Store
from note_archiver.plan.model import Entry, Evidence, Plan
from note_archiver.reasons import Reason

NAME = "plan details"


def remember_details(store: Store, plan: Plan) -> None:
    stored = [_stored(entry) for entry in plan.entries.values()]
    store.remember(NAME, json.dumps(stored).encode())


def recall_details(store: Store) -> dict[str, Entry]:
    """By path."""
    try:
        return {row["path"]: _restored(row) for row in json.loads(store.recall(NAME) or b"[]")}
    except (LookupError, TypeError, ValueError, StopIteration):  # there are none, or another version wrote them
        return {}


def _stored(entry: Entry) -> dict[str, Any]:
    reason = entry.reason.stored() if entry.reason else None
    return vars(entry) | {"reason": reason, "evidence": list(map(vars, entry.evidence))}


def _restored(row: dict[str, Any]) -> Entry:
    reason = row.pop("reason")
    evidence = tuple(Evidence(**each) for each in row.pop("evidence", ()))
    return Entry(**row, evidence=evidence, reason=Reason.restored(reason) if reason else None)
