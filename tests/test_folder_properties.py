"""What holds for any plan with whole folders in it, and for a failure at any step of one."""

import json
import posixpath
import random
import re
from itertools import count

import pytest

from note_archiver.archiver import Archiver
from note_archiver.notes.names import base, is_within, join, lineage, parent
from note_archiver.reasons.moving import Held
from tests.folders import PLAN, apply, files, plan_for, snapshot, text, undo, write
from tests.test_failures import EDITS, FAILURES, Killed, failing_at, marks, ready_for

BOOKMARKS = ".obsidian/bookmarks.json"
FOLDERS = ["F", "F/S", "F/S/深", "G", "G/S"]
NAMES = ["a", "b", "F", "G", "S", "深"]


def random_vault(draw):
    """Each note, and a hidden file in each folder, says which it is."""
    notes = sorted({join(draw.choice(["", *FOLDERS]), f"{draw.choice(NAMES)}.md") for _ in range(8)})
    content = {f"{folder}/.id": f"folder {number}" for number, folder in enumerate(FOLDERS)}
    for number, note in enumerate(notes):
        linked = draw.choice([*notes, *FOLDERS, *(f"{folder}/.id" for folder in FOLDERS)])
        near = posixpath.relpath(f"/{linked}", f"/{parent(note)}") + ("/" if linked in FOLDERS else "")
        query = f'```dataview\nLIST FROM "{draw.choice(notes + FOLDERS)}"\n```'
        content[note] = f"note {number}\n\n[x](<{near}>)\n\n{query}\n"
    content[BOOKMARKS] = json.dumps({"items": [{"path": path} for path in draw.sample(notes + FOLDERS, 3)]})

    moves = {}
    headings = ["", "New", "New/Deeper", "New/F", "New/F/S", "F/New", *FOLDERS]
    for folder in draw.sample(FOLDERS, draw.randint(1, 3)):
        heading = draw.choice([heading for heading in headings if not is_within(heading, folder)])
        moves[f"{folder}/"] = join(heading, draw.choice([base(folder), base(folder), "G", "H"]))
    for note in draw.sample(notes, draw.randint(0, 3)):
        moves[note] = join(draw.choice(headings), draw.choice([base(note), "a.md"]))
    return content | {PLAN: plan_for(moves)}


def references(root):
    """A second opinion on what each link, query and bookmark leads to."""

    def identity(path):
        place = root / posixpath.normpath(path)
        return (place / ".id" if place.is_dir() else place).read_text("utf-8").partition("\n")[0]

    found = {BOOKMARKS: [identity(item["path"]) for item in json.loads(text(root, BOOKMARKS))["items"]]}
    for path in files(root) - {PLAN}:
        if path.endswith(".md"):
            link, source = re.search(r'\(<(.*)>\)[^"]*"(.*)"', text(root, path)).groups()
            found[identity(path)] = [identity(join(parent(path), link)), identity(source)]
    return found


def as_previewed(before, changes):
    went = {move.source: move.target for move in changes.moves}
    expected = dict.fromkeys(changes.new_folders)
    for path, data in before.items():
        moved = next((step for step in reversed(lineage(path)) if step in went), None)
        expected[went[moved] + path.removeprefix(moved) if moved else path] = data
    expected |= {edit.path: edit.after for edit in changes.edits}
    return {path: data for path, data in expected.items() if path not in (PLAN, *changes.removed_folders)}


@pytest.mark.parametrize("seed", range(60))
def test_links_keep_their_targets_the_preview_is_true_and_undo_is_exact(root, seed):
    write(root, random_vault(random.Random(seed)))
    before = snapshot(root)
    targets = references(root)
    changes = apply(root)
    assert {dict(reason.details)["why"].cause for reason in changes.skipped} <= {Held.CIRCULAR, Held.WAITS_FOR_FOLDER}
    if not changes.moves:
        return
    assert snapshot(root) == as_previewed(before, changes)
    assert references(root) == targets

    is_edited = seed % 2
    if is_edited:
        write(root, {path: text(root, path) + "more" for path in files(root) if path.endswith(".md")})
    assert undo(root).skipped == []
    assert references(root) == targets
    assert snapshot(root).keys() == before.keys()
    assert is_edited or snapshot(root) == before


@pytest.mark.parametrize("seed", [*range(40), 181])
def test_any_plan_can_be_undone_after_a_kill_in_it_and_in_its_undo(root, seed):
    draw = random.Random(f"kill {seed}")
    write(root, random_vault(draw))
    before = snapshot(root)
    for phase in (apply, undo):
        with failing_at(draw.choice([draw.randrange(8), draw.randrange(40)]), Killed):
            phase(root)
        if not Archiver(root).runs():
            return
    if Archiver(root).runs()[0].state != "undone":
        undo(root)
    assert snapshot(root) == before


VAULT = {
    "F/F.md": "mark-f [x](S/s.md) [y](../top.md) the end",
    "F/out.md": "mark-o [x](F.md) the end",
    "F/S/s.md": "mark-s [x](../out.md) the end",
    "F/.hidden": "mark-h",
    "top.md": 'mark-t [x](F/)\n```dataview\nLIST FROM "F"\n```\nthe end',
    BOOKMARKS: '{"items": [{"path": "F/S/s.md"}]}',
    PLAN: plan_for({"F/": "A/G", "F/S/": "A/G/New/S", "F/out.md": "out.md", "top.md": "F/S/top.md"}),
}


@pytest.mark.parametrize("phase", [apply, undo])
@pytest.mark.parametrize(("failure", "edit"), [("kill", None), ("kill", "atomic save"), ("permission", None)])
def test_undo_restores_all_after_a_failure_at_any_step(tmp_path_factory, phase, failure, edit):
    for step in count():
        root, before = ready_for(phase, VAULT, tmp_path_factory)
        with failing_at(step, FAILURES[failure]) as failed:
            phase(root)
        if not failed:
            break
        assert len(marks(root)) == 5
        if edit:
            for path in files(root) - {PLAN}:
                if path.endswith(".md"):
                    EDITS[edit](root / path)
            before |= {path: before[path] + b"\nmine" for path in VAULT.keys() - {PLAN} if path.endswith(".md")}
        if any(run.state != "undone" for run in Archiver(root).runs()):
            undo(root)
        assert snapshot(root) == before, f"step {step}: {failed}"
    assert step > 15
