"""Whole commands, timed side by side in one run."""

import argparse
import random
import sys
from statistics import median

from benchmarks.rig import TOOL, add_peer_option, bertopic, grown, scratch, sorted_notes, timed


def show(what, cost, remark=""):
    print(f"{what:<34}{cost.seconds:7.2f} s {cost.mebibytes:6.0f} MiB  {remark}", flush=True)


def typical(costs):
    return sorted(costs)[len(costs) // 2]


def planning(notes, peer_python):
    """Ours is timed before, between and after the peer's runs, so that both meet the machine in the same moods."""
    first, again, peers = [], [], []
    for turn in range(9):
        with scratch(notes) as root:
            first.append(timed(*TOOL, "plan", root))
            (root / notes[0].name).write_text(f"{notes[0].text}\nOne more line.", "utf-8")
            again.append(timed(*TOOL, "plan", root))
        if peer_python and turn in (2, 5):  # the first run may install, download and compile
            peers.append(bertopic(peer_python, "defaults", [notes]))
    costs = {f"plan, {len(notes):,} notes": typical(first), "plan again, one note changed": typical(again)}
    peer, scores = min(peers, default=(None, []))
    if peer:
        show("BERTopic, defaults", peer, f"AMI {scores[0]:.2f}")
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


def daily(notes):
    """Twenty notes arrive among 10,000 filed ones, on each of four days. The first day makes the index."""
    with scratch(filed=grown(notes, 10_000)) as root:
        costs = {command: [] for command in ("plan", "apply --dry-run", "apply --yes")}
        for day in range(1, 5):
            for note in grown(notes, 20, seed=day):
                (root / note.name).write_text(note.text, "utf-8")
            for command, taken in costs.items():
                taken.append(timed(*TOOL, *command.split(), root))
    for command, taken in costs.items():
        show(f"{command}, 20 in 10,000", typical(taken[1:]), f"{taken[0].seconds:.1f} s on the first day")


def quick():
    bare = median(timed(sys.executable, "-c", "").seconds for _ in range(5))
    with scratch() as root:
        for command in (["--help"], ["history", root]):
            cost = typical([timed(*TOOL, *command) for _ in range(5)])
            print(f"{command[0]:<34}{cost.seconds:7.2f} s  {cost.seconds / bare:.0f}× a bare Python")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a folder of sorted notes; it is only read")
    add_peer_option(parser)
    parser.add_argument("--only", choices=["plan", "scale", "move", "day"])
    arguments = parser.parse_args()
    notes = sorted_notes(arguments.folder)
    if arguments.only in (None, "plan"):
        planning(notes, arguments.peer)
        quick()
    if arguments.only in (None, "scale"):
        scaling(notes, (400, 4000, 40_000))
    if arguments.only in (None, "move"):
        moving(notes)
    if arguments.only in (None, "day"):
        daily(notes)


if __name__ == "__main__":
    main()
