"""Whole commands, timed side by side in one run."""

import argparse
import json
import random
import shlex
import sys
from pathlib import Path
from statistics import median

from benchmarks.rig import TOOL, agreement, grown, scratch, sorted_notes, timed


def show(what, cost, remark=""):
    print(f"{what:<34}{cost.seconds:7.2f} s {cost.mebibytes:6.0f} MiB  {remark}", flush=True)


def typical(costs):
    return sorted(costs)[len(costs) // 2]


def planning(notes, peer_python):
    first, again = [], []
    for _ in range(3):
        with scratch(notes) as root:
            first.append(timed(*TOOL, "plan", root))
            (root / notes[0].name).write_text(f"{notes[0].text}\nOne more line.", "utf-8")
            again.append(timed(*TOOL, "plan", root))
    costs = {f"plan, {len(notes):,} notes": typical(first), "plan again, one note changed": typical(again)}
    peer = None
    if peer_python:
        with scratch(notes) as root:
            command = [*shlex.split(peer_python), Path(__file__).with_name("peer_bertopic.py"), root]
            peer = min(timed(*command), timed(*command))  # the first may install, download and compile
        topics = json.loads(peer.output)
        show("BERTopic, defaults", peer, f"AMI {agreement(notes, [topics[note.name] for note in notes]):.2f}")
    for what, cost in costs.items():
        ratios = (
            peer and f"{peer.seconds / cost.seconds:.0f}× faster, {cost.mebibytes / peer.mebibytes:.2f} of its memory"
        )
        show(what, cost, ratios or "")


def scaling(notes, sizes):
    before = None
    for size in sizes:
        with scratch(grown(notes, size)) as root:
            cost = timed(*TOOL, "plan", root)
        show(f"plan, {size:,} spliced notes", cost, f"{cost.seconds / before:.1f}× the last" if before else "")
        before = cost.seconds


def moving(notes):
    before = {}
    for size in (1000, 10_000):
        draw, made = random.Random(0), grown(notes, size)
        links = [f"\n\n[a](<{draw.choice(made).name}>) [[{draw.choice(made).name[:-3]}]]\n\n" for _ in made]
        linked = [n._replace(text=n.text.replace("\n\n", link, 1) + link) for n, link in zip(made, links, strict=True)]
        with scratch(linked) as root:
            lines = (f"## {note.folder}\n- [x] `{note.name}`\n" for note in linked)
            (root / "ARCHIVE_PLAN.md").write_text("".join(lines), "utf-8")
            for command in ("apply --dry-run", "apply --yes", "undo --yes"):
                cost = timed(*TOOL, *command.split(), root)
                show(
                    f"{command}, {size:,} linked",
                    cost,
                    f"{cost.seconds / before[command]:.1f}× 1,000" if command in before else "",
                )
                before[command] = cost.seconds


def quick():
    bare = median(timed(sys.executable, "-c", "").seconds for _ in range(5))
    with scratch() as root:
        for command in (["--help"], ["history", root]):
            cost = typical([timed(*TOOL, *command) for _ in range(5)])
            print(f"{command[0]:<34}{cost.seconds:7.2f} s  {cost.seconds / bare:.0f}× a bare Python")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a folder of sorted notes; it is only read")
    parser.add_argument(
        "--peer",
        nargs="?",
        const="uv run --script",
        metavar="PYTHON",
        help="also run BERTopic, under uv or this Python",
    )
    parser.add_argument("--only", choices=["plan", "scale", "move"])
    arguments = parser.parse_args()
    notes = sorted_notes(arguments.folder)
    if arguments.only in (None, "plan"):
        planning(notes, arguments.peer)
        quick()
    if arguments.only in (None, "scale"):
        scaling(notes, (400, 4000, 40_000))
    if arguments.only in (None, "move"):
        moving(notes)


if __name__ == "__main__":
    main()
