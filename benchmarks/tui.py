"""The TUI: its first frame beside an empty app's, and how it answers on a large folder.

With OPENBLAS_NUM_THREADS=1, processor time leaves out the threads that only spin.
"""

import argparse
import asyncio
import os
import pty
import resource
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
    started = time.perf_counter()
    seen = b""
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
    started = time.perf_counter()
    worst = 0
    while not condition():
        before = time.perf_counter()
        await asyncio.sleep(0.005)
        worst = max(worst, time.perf_counter() - before - 0.005)
    print(f"{what}: {time.perf_counter() - started:.1f} s, longest stall {1000 * worst:.0f} ms", flush=True)


def send(app, key):
    """Unlike the pilot, this does not wait for the work that the key starts."""
    app.post_message(events.Key(key, key if len(key) == 1 else None))


async def reflected(app, key, is_done):
    """From the key until its outcome is painted: wall and processor time, and the longest stall, in ms."""
    started = time.perf_counter()
    processor = time.process_time()
    stall = 0
    send(app, key)
    while True:
        before = time.perf_counter()
        await asyncio.sleep(0.004)
        stall = max(stall, time.perf_counter() - before - 0.004)
        if app.keys.is_empty and is_done():
            break
    painted = asyncio.Event()
    app.call_after_refresh(painted.set)
    await painted.wait()
    result = (time.perf_counter() - started, time.process_time() - processor, stall)
    await asyncio.sleep(0.2)
    return [1000 * seconds for seconds in result]


def summarise(what, samples):
    wall, processor, stall = zip(*samples, strict=True)
    print(
        f"{what}: median {median(wall):.0f} ms ({median(processor):.0f} of processor), worst {max(wall):.0f} ms, "
        f"longest stall {max(stall):.0f} ms",
        flush=True,
    )


def memory(when):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)
    print(f"peak memory {when}: {peak:.0f} MiB", flush=True)


async def steer(app, pilot):
    def is_sorted():
        return not app.session.resorter.is_busy

    await wait("questions", is_sorted)
    memory("after the plan")
    await pilot.press("d")
    await pilot.pause(0.5)
    summarise("an answer", [await reflected(app, key, is_sorted) for key in "12" * 10])
    await pilot.press("escape", "home")
    for what, key in (("fewer folders", "minus"), ("more folders", "plus"), ("dissolve", "x"), ("step back", "u")):
        summarise(what, [await reflected(app, key, is_sorted) for _ in range(3)])
    memory("after steering")
    await pilot.press("home")


async def search(app, pilot):
    finder = app.screen.finder
    searches = app.screen.query_one("Browse").searches
    send(app, "5")
    await wait("first index", lambda: finder.is_ready)
    send(app, "slash")
    await asyncio.sleep(3)
    for what in ("a key in search, while notes are encoded", "a key in search"):
        summarise(what, [await reflected(app, key, lambda: not searches.is_busy) for key in "find the last commit"])
        send(app, "ctrl+u")
        finder.pause()
        await wait("pausing the encoder", lambda: not finder.is_busy)
    await pilot.press("escape", "1")


async def journey(root):
    app = ArchiverApp(root)
    async with app.run_test(size=(160, 45)) as pilot:
        await wait("plan", lambda: isinstance(app.screen, Workbench) and app.session.resorter)
        await steer(app, pilot)
        await pilot.pause(1)
        for what, key in (
            ("next folder", "down"),
            ("tick a folder", "space"),
            ("", "right"),
            ("next note", "down"),
            ("page", "pagedown"),
            ("tick a note", "space"),
        ):
            samples = []
            for _ in range(12):
                samples.append(await reflected(app, key, lambda: True))
                while app.session.resorter.is_busy:
                    await asyncio.sleep(0.05)
                await asyncio.sleep(0.1)
            if what:
                summarise(what, samples)
        await search(app, pilot)
        send(app, "a")
        await wait("dry run", lambda: not isinstance(app.screen, Job) and app.screen.query_one("#after").items)
        await pilot.press("a")
        await pilot.pause(0.5)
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
