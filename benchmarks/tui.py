"""The TUI: its first frame beside an empty app's, and how it answers on a large folder."""

import argparse
import asyncio
import os
import pty
import subprocess
import sys
import time
from statistics import median

from textual import events

from benchmarks.rig import TOOL, grown, scratch, sorted_notes
from note_archiver.tui.app import ArchiverApp
from note_archiver.tui.screens.dialogs import Confirm
from note_archiver.tui.screens.job import Job
from note_archiver.tui.screens.workbench import Workbench

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("note-archiver")
Empty().run()
"""


def seconds_until(words, *command):
    """From the start of the process until these words reach a real terminal."""
    ours, theirs = pty.openpty()
    started, seen = time.perf_counter(), b""
    with subprocess.Popen([*map(str, command)], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        while words not in seen:
            seen += os.read(ours, 65536)
        seconds = time.perf_counter() - started
        process.kill()
    os.close(ours)
    os.close(theirs)
    return seconds


def first_frame(root):
    launches = {
        "an empty app": (b"note-archiver", sys.executable, "-c", EMPTY_APP),
        "ours": (b"note-archiver", *TOOL),
        "ours, with the picker drawn": (b"Which folder", *TOOL),
        "ours, with planning begun": (b"Planning", *TOOL, root),
    }
    rounds = [[seconds_until(*launch) for launch in launches.values()] for _ in range(7)]
    times = dict(zip(launches, map(median, zip(*rounds, strict=True)), strict=True))
    for name, seconds in times.items():
        print(f"first frame, {name}: {seconds:.2f} s, {seconds / times['an empty app']:.2f}×", flush=True)


async def wait(what, condition):
    """Wait, and report the longest time that the event loop was held up meanwhile."""
    started, worst = time.perf_counter(), 0
    while not condition():
        before = time.perf_counter()
        await asyncio.sleep(0.005)
        worst = max(worst, time.perf_counter() - before - 0.005)
    print(f"{what}: {time.perf_counter() - started:.1f} s, longest stall {1000 * worst:.0f} ms", flush=True)


def send(app, key):
    """Unlike the pilot, this does not wait for the work that the key starts."""
    app.post_message(events.Key(key, key if len(key) == 1 else None))


async def key_press(app, key):
    """Processor time from the key until all that it set off is painted."""
    await asyncio.sleep(0.05)
    started = time.process_time()
    send(app, key)
    await asyncio.sleep(0.12)
    return 1000 * (time.process_time() - started)


async def journey(root):
    app = ArchiverApp(root)
    async with app.run_test(size=(160, 45)) as pilot:
        await wait("plan", lambda: isinstance(app.screen, Workbench) and app.screen.query("#notes"))
        await pilot.pause(1)
        for what, key in (
            ("next folder", "down"),
            ("tick a folder", "space"),
            ("", "right"),
            ("next note", "down"),
            ("page", "pagedown"),
            ("tick a note", "space"),
        ):
            times = [await key_press(app, key) for _ in range(12)]
            if what:
                print(f"{what}: median {median(times):.0f} ms, worst {max(times):.0f} ms", flush=True)
        await pilot.press("slash")
        send(app, "e")
        await wait("first search", lambda: "Found" in app.screen.query_one("#notes").border_title)
        await pilot.press("escape")
        send(app, "a")
        await wait("dry run", lambda: not isinstance(app.screen, Job) and app.screen.query_one("#after").items)
        await pilot.press("a")
        send(app, "y")
        await wait("apply", lambda: not isinstance(app.screen, Job | Confirm) and app.screen.query_one("#runs").items)
        await pilot.pause(2)
        send(app, "u")
        await wait("undo preview", lambda: isinstance(app.screen, Confirm))
        await pilot.pause(0.5)
        send(app, "y")
        await wait("undo", lambda: (root / "ARCHIVE_PLAN.md").exists())
        await pilot.pause(2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="a folder of sorted notes; it is only read")
    parser.add_argument("--notes", type=int, default=10_000)
    arguments = parser.parse_args()
    with scratch(grown(sorted_notes(arguments.folder), arguments.notes)) as root:
        first_frame(root)
        asyncio.run(journey(root))


if __name__ == "__main__":
    main()
