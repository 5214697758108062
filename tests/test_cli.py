import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import note_archiver
from note_archiver.cli.console import command_line
from tests.folders import PLAN, files, plan_for, snapshot, write

HEAVY = {"numpy", "scipy", "onnxruntime", "openai", "textual", "huggingface_hub", "rjieba", "docx", "pydantic"}


def test_plan_apply_history_undo(samples, cli):
    before = snapshot(samples)
    assert "Photography (6)" in cli("plan", samples, "--rename").stdout
    assert snapshot(samples).keys() - before.keys() == {PLAN}
    before = snapshot(samples)

    shown = cli("apply", samples, "--dry-run").stdout
    assert all(
        part in shown for part in ("Before", "After", "Photography/  (new)", "IMG_0412.png  (attachment)", "\n+ ")
    )
    preview = json.loads(cli("apply", samples, "--dry-run", "--json").stdout)
    assert "--yes" in cli("apply", samples, status=1).stderr
    assert snapshot(samples) == before

    assert json.loads(cli("apply", samples, "--yes", "--json").stdout) == preview | {"run": 1}
    assert {move["to"] for move in preview["moves"]} <= files(samples)
    assert "applied  31 notes moved" in cli("history", samples).stdout
    assert "Photography/" in cli("history", samples, 1).stdout
    assert "--yes" in cli("undo", samples, status=1).stderr
    cli("undo", samples, "--yes")
    assert snapshot(samples) == before
    assert cli("undo", samples).stdout == "Nothing to undo.\n"


def test_json_has_every_loose_note_and_a_dry_run_writes_nothing(samples, cli):
    before = snapshot(samples)
    notes = {note["path"]: note for note in json.loads(cli("plan", samples, "--json", "--dry-run").stdout)["notes"]}
    assert notes.keys() == before.keys() - {"IMG_0412.png"}
    assert notes["Untitled 7.md"].items() >= {"folder": None, "ticked": False, "sure": False, "quote": None}.items()
    assert snapshot(samples) == before


def test_a_plan_can_live_outside_the_folder(samples, cli, tmp_path):
    before = snapshot(samples)
    cli("plan", samples, "--output", tmp_path / "plan.md")
    assert snapshot(samples) == before
    cli("apply", samples, "--plan", tmp_path / "plan.md", "--yes")
    assert (samples / "Travel").is_dir()
    assert (tmp_path / "plan.md").exists()


def test_a_missing_or_empty_folder_gets_one_line_and_wrong_usage_gets_2(root, cli):
    assert cli("plan", root / "gone", status=1).stderr == f"There is no folder {root / 'gone'}.\n"
    assert cli("plan", root).stderr == f"There are no notes to sort in {root}.\n"
    assert "no plan" in cli("apply", root, status=1).stderr
    assert "needs a terminal" in cli(root, status=1).stderr
    cli("plan", status=2)
    cli("plna", root, status=2)
    assert snapshot(root) == {}


def test_a_notes_text_cannot_restyle_the_terminal(root, cli):
    write(
        root,
        {
            "a.md": "笔记 [x](b.md) \x1b[31m \x9b \u202e" + " and so on" * 30,
            "b.md": "b",
            PLAN: plan_for({"b.md": "X/b.md"}),
        },
    )
    for options in ([], ["--json"]):
        shown = cli("apply", root, "--dry-run", *options).stdout
        assert "31m" in shown
        assert not {"\x1b", "\x9b", "\u202e"} & set(shown)


@pytest.mark.parametrize("command", [["--help"], ["--version"], ["history", "{}"]])
def test_quick_commands_import_nothing_heavy(root, command):
    arguments = [sys.executable, "-X", "importtime", "-m", "note_archiver", *(part.format(root) for part in command)]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {*HEAVY, "note_archiver.notes.note"}


def test_demo_makes_a_copy_of_the_samples(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert "技术-01.md" in files(Path(cli("demo").stdout.strip()))


def test_chinese_folders_are_made_under_an_ascii_locale(root, cli, monkeypatch):
    for name, value in (("LC_ALL", "C"), ("PYTHONUTF8", "0"), ("PYTHONCOERCECLOCALE", "0")):
        monkeypatch.setenv(name, value)
    write(root, {"a.md": "a", PLAN: plan_for({"a.md": "笔记/a.md"})})
    cli("apply", root, "--yes")
    assert files(root) == {"笔记/a.md"}


def test_the_shell_completes_commands_and_options(cli, monkeypatch):
    assert "_NOTE_ARCHIVER_COMPLETE=zsh_complete" in cli("completion", "zsh").stdout
    monkeypatch.setenv("_NOTE_ARCHIVER_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "note-archiver plan --ren")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert cli().stdout.strip() == "plain,--rename"


def test_a_folder_completes_in_place_of_a_command(cli, monkeypatch):
    for name, value in {"_NOTE_ARCHIVER_COMPLETE": "bash_complete", "COMP_WORDS": "n 笔", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert cli().stdout.strip() == "dir,笔"


def test_the_plan_never_replaces_a_note(samples, cli):
    before = snapshot(samples)
    assert "one of your notes" in cli("plan", samples, "--output", samples / "x.md", "--yes", status=1).stderr
    assert snapshot(samples) == before


def test_apply_fails_briefly_when_every_move_is_held_back(root, cli):
    notes = {f"{n}.org": "[[attachment:p.png]]" for n in range(15)}
    write(root, notes | {PLAN: plan_for({path: f"X/{path}" for path in notes})})
    said = cli("apply", root, "--yes", status=1).stderr
    assert (said.count("held back"), "5 more" in said, "Nothing can be moved." in said) == (10, True, True)
    assert cli("apply", root, "--dry-run", status=1).stderr.count("held back") == 15


def test_a_history_that_cannot_be_kept_names_the_remedy(root, cli, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NOTE_ARCHIVER_HOME", str(tmp_path / "file"))
    assert "Set NOTE_ARCHIVER_HOME" in cli("history", root, status=1).stderr


def test_undo_refuses_unknown_links_as_apply_does(root, cli):
    write(root, {"a.md": "a", PLAN: plan_for({"a.md": "X/a.md"})})
    cli("apply", root, "--yes")
    write(root, {".far.md.icloud": ""})
    assert "unknown" in cli("undo", root, "--dry-run").stderr
    assert "--accept-unknown-links" in cli("undo", root, "--yes", status=1).stderr
    cli("undo", root, "--yes", "--accept-unknown-links")
    assert "a.md" in files(root)


@pytest.mark.parametrize(
    ("folder", "typed"),
    [(r"C:\笔记", r"C:\笔记"), (r"C:\Kim's notes", '"C:\\Kim\'s notes"'), ("D:\\R&D\\", r'"D:\R&D\\"')],
)
def test_a_printed_command_runs_in_cmd(folder, typed):
    assert command_line("undo", folder, windows=True) == f"note-archiver undo {typed}"


def test_front_ends_use_nothing_behind_the_archiver():
    package = Path(note_archiver.__file__).parent
    trees = [ast.parse(file.read_bytes()) for name in ("cli", "tui") for file in (package / name).rglob("*.py")]
    used = {node.attr for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    assert used.isdisjoint({"mover", "journal", "vault", "sandbox", "pipeline"})
