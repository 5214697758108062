import json
import os
import sys

import pytest

from note_archiver.tui.external import run_editor

RECORD = "import json, sys; json.dump(sys.argv[1:], open(__file__ + '.json', 'w'))"


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Installed as VS Code is: a script on the path, in a folder with a space. It records its arguments."""
    folder = tmp_path / "My Editor"
    folder.mkdir()
    (folder / "record.py").write_text(RECORD)
    start = f'"{sys.executable}" "{folder / "record.py"}"'
    if os.name == "nt":
        (folder / "scribe.cmd").write_text(f"@{start} %*\n")
    else:
        (folder / "scribe").write_text(f'#!/bin/sh\n{start} "$@"\n')
        (folder / "scribe").chmod(0o700)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def arguments(editor):
    return json.loads((editor / "record.py.json").read_text())


@pytest.mark.parametrize("name", ["two words.md", "Q&A.md", "%OS%.md", "a^b (1).md", "笔记.md"])
def test_the_editor_gets_its_options_and_the_name_as_it_is(editor, name):
    assert run_editor("scribe --wait", name) is None
    assert arguments(editor) == ["--wait", name]


def test_a_path_with_spaces_needs_no_quotes(editor):
    assert run_editor(str(next(editor.glob("scribe*"))), "a.md") is None
    assert arguments(editor) == ["a.md"]
