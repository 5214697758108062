"""A plan as `plan --json` prints it."""

from dataclasses import asdict

from note_archiver.plan.model import Entry, Plan


def plan_as_json(plan: Plan, usage: object = None) -> dict[str, object]:
    return {
        "model": plan.model or None,
        "usage": usage,
        "remarks": list(map(str, plan.remarks)),
        "notes": [_note(entry) for entry in plan.entries.values()],
        "questions": [question.path for question in plan.questions],
        "folders": _folders(plan),
        "other_files": {path: str(reason) for path, reason in plan.others.items()},
        "duplicates": plan.duplicates,
        "near_duplicates": plan.near_duplicates,
    }


def _note(entry: Entry) -> dict[str, object]:
    return vars(entry) | {
        "confidence": round(entry.confidence, 3),
        "reason": str(entry.reason or ""),
        "evidence": [vars(each) for each in entry.evidence if each.source != "rule"],
    }


def _folders(plan: Plan) -> list[dict[str, object]]:
    folders: list[dict[str, object]] = []
    for folder, entries in plan.by_folder().items():
        count = sum(entry.is_a_lead for entry in entries)
        if count:
            about = asdict(plan.folders[folder]) if folder in plan.folders else {}
            folders.append({"path": folder, "new": folder not in plan.existing, "notes": count, **about})
    return folders
