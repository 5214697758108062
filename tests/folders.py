"""Folders written from dicts and read back as dicts, and notes on a few made-up topics."""

import os
import random
import time
from pathlib import Path

import pytest

from note_archiver.archiver import Archiver
from note_archiver.plan.markup import code
from note_archiver.plan.model import Scope
from note_archiver.state import HOME_VARIABLE

SAMPLES = Path(__file__).parent.parent / "sample_notes"
PLAN = "ARCHIVE_PLAN.md"
WORDS = {
    "Garden": "soil compost seedlings prune roses mulch weeds tomatoes trowel greenhouse bulbs watering",
    "Music": "chord melody guitar tempo scale chorus rehearsal drummer harmony verse riff tuning",
    "Money": "budget savings mortgage invoice pension interest salary expenses dividend loan deposit bank",
    "Stars": "telescope nebula galaxy orbit comet eclipse planet eyepiece constellation meteor lunar zenith",
    "Boats": "anchor hull mast keel rudder harbour sail mooring tide buoy dinghy starboard",
}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files or signals")


def fresh_root(tmp_path_factory):
    """With a history of its own, or each example of a property would be slower than the last."""
    os.environ[HOME_VARIABLE] = str(tmp_path_factory.mktemp("state"))
    return tmp_path_factory.mktemp("notes").resolve()


def write(root, files):
    for path, content in files.items():
        file = root / path
        (file if path.endswith("/") else file.parent).mkdir(parents=True, exist_ok=True)
        if not path.endswith("/"):
            file.write_bytes(content.encode() if isinstance(content, str) else content)


def snapshot(root):
    """Every file's bytes, and every folder."""
    found = {path.relative_to(root).as_posix(): path for path in root.rglob("*")}
    return {name: path.read_bytes() if path.is_file() else None for name, path in found.items()}


def files(root):
    return {path for path, data in snapshot(root).items() if data is not None}


def text(root, path):
    return (root / path).read_bytes().decode()


def about(topic, seed):
    draw = random.Random(f"{topic} {seed}")
    lines = (" ".join(draw.sample(WORDS[topic].split(), 6)).capitalize() for _ in range(3))
    return "".join(f"{line} today.\n" for line in lines)


def tidy(*topics, each=8):
    return {f"{topic}/{topic.lower()[:2]}-note-{n}.md": about(topic, n) for topic in topics for n in range(each)}


def plan_for(moves):
    """A plan as typed by hand, from `{path: new path}`."""
    lines = []
    for source, target in moves.items():
        folder, _, name = target.rpartition("/")
        lines += [f"## {code(folder or '.')}", f"- [x] {code(source)} → {code(name)}"]
    return "\n".join(lines) + "\n"


def apply(root, moves=None, **options):
    if moves:
        write(root, {PLAN: plan_for(moves)})
    archiver = Archiver(root)
    preview = archiver.preview()
    if preview.changes.moves:
        archiver.apply(preview, **options)
    return preview.changes


def undo(root, run=None, **options):
    archiver = Archiver(root)
    preview = archiver.preview_undo(run)
    archiver.undo(preview, **options)
    return preview.changes


def planned(root, flags=None, **scope):
    return Archiver(root, **flags or {}).plan(Scope(**scope), lambda question: True)


def entries(root, **scope):
    return planned(root, **scope).plan.entries


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
