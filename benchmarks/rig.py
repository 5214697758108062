"""What the benchmarks share: notes with their right folders, and whole processes timed on copies of them."""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from note_archiver.notes.config import read_settings
from note_archiver.notes.note import Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan
from note_archiver.notes.survey import survey

TOOL = [sys.executable, "-m", "note_archiver"]


class Note(NamedTuple):
    name: str
    folder: str  # the top-level folder that its owner chose
    text: str


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    output: str


def sorted_notes(folder):
    """The filed notes of a tidy folder, which is only read. Every other one loses its name, as in a real pile."""
    sandbox = Sandbox(folder)
    read = list(Reader(sandbox).read(survey(sandbox, read_settings(sandbox), scan(sandbox)).filed).notes.values())
    random.Random(0).shuffle(read)
    return [
        Note(f"{Path(note.path).stem if n % 2 else 'n'} {n}.md", note.path.partition("/")[0], note.text)
        for n, note in enumerate(read)
    ]


def grown(notes, count, seed=0):
    """As many notes as wanted, each spliced from two of one folder, so that no two are the same."""
    draw, by_folder, made = random.Random(seed), defaultdict(list), []
    for note in notes:
        by_folder[note.folder].append(note.text)
    for n in range(count):
        note = draw.choice(notes)
        other = draw.choice(by_folder[note.folder])
        text = f"{note.text[: len(note.text) // 2]}\n\nEntry {seed}-{n}\n\n{other[len(other) // 2 :]}"
        made.append(Note(f"n {seed}-{n}.md", note.folder, text))
    return made


@contextmanager
def scratch(loose=(), filed=()):
    """A notes folder with its own empty cache and history."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["NOTE_ARCHIVER_HOME"] = home
        root = Path(home, "notes").resolve()
        root.mkdir()
        for path, text in [(n.name, n.text) for n in loose] + [(f"{n.folder}/{n.name}", n.text) for n in filed]:
            (root / path).parent.mkdir(exist_ok=True)
            (root / path).write_text(text, "utf-8")
        yield root


def timed(*command):
    """Needs POSIX, for the peak memory of a child."""
    started = time.perf_counter()
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024), output)


def plan(root, *options):
    return json.loads(timed(*TOOL, "plan", root, "--json", "--dry-run", *options).output)


def add_peer_option(parser):
    about = "also run the peers; BERTopic runs under uv, or under this Python"
    parser.add_argument("--peer", nargs="?", const="uv run --script", metavar="PYTHON", help=about)


def bertopic(python, settings, piles):
    """Its cost, and its agreement with the right folders in each pile."""
    with ExitStack() as stack:
        roots = [stack.enter_context(scratch(pile)) for pile in piles]
        cost = timed(*shlex.split(python), Path(__file__).with_name("peer_bertopic.py"), settings, *roots)
    found = map(json.loads, cost.output.splitlines())
    return cost, [agreement(pile, [topics[n.name] for n in pile]) for pile, topics in zip(piles, found, strict=True)]


def top_folders(planned, notes):
    chosen = {entry["path"]: entry["folder"] or "" for entry in planned["notes"]}
    return [chosen[note.name].partition("/")[0] for note in notes]


def agreement(notes, folders):
    from sklearn.metrics import adjusted_mutual_info_score

    return adjusted_mutual_info_score([note.folder for note in notes], folders)
