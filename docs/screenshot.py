"""Make the README's screenshot from the real app."""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path

from textual import events

from note_archiver.tui.app import ArchiverApp
from note_archiver.tui.screens.workbench import Workbench

DOCS = Path(__file__).parent
FOLDERS = ("Photos", "Python", "Health: running, gym", "Cooking", "Work: meetings")
TYPED = [key for folder in FOLDERS for key in (*folder, "enter")]
STEPS = (["i", *TYPED, "enter"], ["n", *"Travel: trips, trains", "enter"], ["right"])


async def shoot(home):
    os.environ["NOTE_ARCHIVER_HOME"] = home
    ignore = shutil.ignore_patterns("ARCHIVE_PLAN.md")
    app = ArchiverApp(shutil.copytree(DOCS.parent / "sample_notes", Path(home, "sample_notes"), ignore=ignore))
    async with app.run_test(size=(132, 20)) as pilot:
        while not isinstance(app.screen, Workbench):
            await pilot.pause(0.1)
        for keys in STEPS:
            for key in keys:
                app.post_message(events.Key(key, key if len(key) == 1 else None))
            await pilot.pause(0.5)
            while not app.keys.is_empty or app.session.resorter.is_busy:
                await pilot.pause(0.1)
        await pilot.pause(0.5)
        picture = app.export_screenshot()
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # it would fetch a font from the web
    # Rich gives a Chinese character the width of one cell, which squeezes it.
    picture = re.sub(r' textLength="[\d.]+"(?=[^>]*>[^<]*[\u4e00-\u9fff])', "", picture)
    (DOCS / "screenshot.svg").write_text(picture, "utf-8")


with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(shoot(scratch))
