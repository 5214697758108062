"""How well and how fast notes are found.

python -m benchmarks.search quality TIDY_FOLDER...   each note loses its title, which is then the query
python -m benchmarks.search speed TIDY_FOLDER        a first search, an everyday one, and each key of a query
"""

import argparse
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

from benchmarks.rig import TOOL, Note, grown, scratch, sorted_notes, timed
from note_archiver.archiver import Archiver
from note_archiver.notes.note import Reader, is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan

TITLE = re.compile(r"\s*# +(.+)\n")
FLOOR = """
import os, sys, numpy, scipy.sparse
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        os.stat(os.path.join(folder, name))
"""


def titles_and_bodies(folder):
    sandbox = Sandbox(folder)
    for path in filter(is_note, scan(sandbox).files):
        text = Reader(sandbox).text(path)
        if heading := TITLE.match(text):
            yield heading[1].strip(), text[heading.end() :]
        else:
            yield re.sub("[-_]+", " ", Path(path).stem), text


def quality(folder):
    """The mean of 1/rank, down to rank 10."""
    notes = list(titles_and_bodies(folder))
    uses = Counter(title.casefold() for title, _ in notes)
    fair = [n for n, (title, body) in enumerate(notes) if uses[title.casefold()] == 1 and len(body.strip()) >= 80]
    scores = []
    with scratch([Note(f"n{n}.md", "", body) for n, (_, body) in enumerate(notes)]) as root:
        archiver = Archiver(root)
        archiver.search("warm up", thorough=True)
        for n in random.Random(0).sample(fair, min(len(fair), 200)):
            paths = [result.path for result in archiver.searcher.search(notes[n][0])]
            scores.append(1 / (paths.index(f"n{n}.md") + 1) if f"n{n}.md" in paths else 0)
    print(f"{folder}: mean reciprocal rank {mean(scores):.3f}")


def speed(folder, count, query):
    notes = sorted_notes(folder)
    with scratch(filed=grown(notes, count)) as root:
        time.sleep(3)  # files this fresh would be read twice
        first = timed(*TOOL, "search", root, query)
        print(f"first search: {first.seconds:.1f} s, {first.mebibytes:.0f} MiB")

        for day in range(1, 4):
            for note in grown(notes, 20, seed=day):
                (root / note.name).write_text(note.text, "utf-8")
            floor = timed(sys.executable, "-c", FLOOR, root).seconds
            everyday = timed(*TOOL, "search", root, query).seconds
            print(f"with 20 new notes: {everyday:.2f} s, {everyday / floor:.1f} times the floor")

        searcher = Archiver(root).searcher
        searcher.refresh()
        searcher.encode(seconds=0)
        keys = []
        for length in range(1, len(query) + 1):
            started = time.perf_counter()
            searcher.search(query[:length], 30, typing=True)
            keys.append(1000 * (time.perf_counter() - started))
        print(f"a key: {median(keys):.0f} ms, at worst {max(keys):.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["quality", "speed"])
    parser.add_argument("folders", nargs="+", metavar="TIDY_FOLDER")
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--query", default="undo the last commit")
    options = parser.parse_args()
    for each in options.folders:
        if options.what == "quality":
            quality(each)
        else:
            speed(each, options.notes, options.query)
