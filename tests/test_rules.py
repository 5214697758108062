import os
import re
import shutil
import time
from pathlib import Path

import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.reasons.archiving import Directed, Retired
from note_archiver.rule import Rule
from note_archiver.state import cache_dir
from note_archiver.watching import watcher
from note_archiver.watching.reports import Action
from tests.folders import about, apply, entries, files, planned, tidy, undo, write
from tests.scripted import diligent
from tests.test_watching import passes, watching

MANUAL = (Path(__file__).parent.parent / "docs" / "rules.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```\n\n((?:\|[^\n]*\n)+)", MANUAL, re.DOTALL)
SETTINGS = ".note-archiver.toml"
DONE = '[[rules]]\nwithin = "Projects"\nproperty = { status = "done" }\nfolder = "Archive/{here}"\n'


def note(*properties, body="Words enough to quote from this note.\n"):
    return "---\n" + "".join(f"{line}\n" for line in properties) + f"---\n{body}"


def rules(*lines):
    return {SETTINGS: "rules = [" + ", ".join(f"{{ {line} }}" for line in lines) + "]"}


def ticked(root, **scope):
    return {path: entry.folder for path, entry in entries(root, **scope).items() if entry.ticked}


def test_every_example_in_the_manual_is_tested():
    assert len(EXAMPLES) == MANUAL.count("```toml") > 0


@pytest.mark.parametrize(("settings", "table"), EXAMPLES)
def test_the_manual_is_right_and_a_second_plan_moves_nothing(root, settings, table):
    expected = {SETTINGS}
    write(root, {SETTINGS: settings})
    for row in table.splitlines()[2:]:
        (path,), properties, folder = (re.findall("`(.*?)`", cell) for cell in row.split("|")[1:4])
        write(root, {path: note(*(re.sub(r": (\.\..*)", r': "\1"', line) for line in properties))})
        expected.add(f"{folder[0]}/{Path(path).name}" if folder else path)
    planned(root)
    apply(root)
    assert files(root) == expected
    assert ticked(root) == {}


@pytest.mark.parametrize(
    "text",
    [
        note("Status: DONE"),
        note("status: [urgent, done]"),
        note("status: [[done]]"),
        '+++\nstatus = "done"\n+++\nSome words to quote here.',
        "status:: done\n\nSome words to quote here.",
        "#+STATUS: done\n\nSome words to quote here.",
        "# Fence\n\nOwner: Ada\nStatus: Done\n\nSome words to quote here.",
        note("status: done", body=""),
    ],
)
def test_a_property_counts_however_its_app_writes_it(root, text):
    write(root, {"fence.md": text} | rules('property = { status = "do*" }, folder = "Shelf"'))
    assert ticked(root) == {"fence.md": "Shelf"}


def test_a_property_in_an_example_of_code_is_not_the_notes_own(root):
    write(
        root,
        {"how.md": "To close a task:\n```\nstatus:: done\n```\n"}
        | rules('property = { status = "done" }, folder = "X"'),
    )
    assert ticked(root) == {}


def test_true_and_numbers_match_as_they_are_written(root):
    write(
        root,
        {"a.md": note("paid: true", "year: 2020")} | rules('property = { paid = true, year = 2020 }, folder = "X"'),
    )
    assert ticked(root) == {"a.md": "X"}


@pytest.mark.parametrize(
    ("value", "folder"),
    [
        ("'../../up'", "up"),
        ("'C:\\Users'", "C Users"),
        ("'.hidden'", "hidden"),
        ("'{here}'", "{here}"),
        ("'[[a/Zoë|her]]'", "Zoë"),
        ("'..'", None),
        ("CON", None),
        ("node_modules", None),
        ("Templates", None),
        ("Inbox", None),
        ("taken.txt", None),
    ],
)
def test_a_value_stays_text_and_makes_one_legal_name(root, value, folder):
    write(root, {"a.md": note(f"client: {value}"), "Templates/t.md": "x", "Inbox/": "", "taken.txt": ""})
    write(root, rules('property = { client = "*" }, folder = "{client}"'))
    assert ticked(root).get("a.md") == folder


def test_a_secret_reaches_no_name_plan_or_index(root):
    secret = "vexed-Otter-7731"
    write(root, {"Work/router.md": note(f"password: {secret}", "kind: device"), "nas.md": note(f"password: {secret}")})
    write(
        root,
        rules(
            'within = ".", property = { password = "*" }, folder = "By/{password}"',
            'within = "Work", folder = "By/{kind}"',
        ),
    )
    result = planned(root)
    assert {entry.folder for entry in result.plan.entries.values() if entry.by == "rule"} == {"By/device"}
    assert secret not in result.text
    assert not any(secret.encode() in file.read_bytes() for file in cache_dir().rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('older_then = "1y", folder = "X"', "older_then: unknown key. Did you mean older_than?"),
        ('status = "done", folder = "X"', "property = { status ="),
        ('older_than = "soon", folder = "X"', '"soon" is not an age'),
        ('tag = "a", folder = "X/{yaer}"', "{yaer} is not a placeholder. Did you mean {year}?"),
        ('tag = "a", folder = "X/{mont}"', "Did you mean {month}?"),
        ('tag = "a", folder = "X/{date:YYYY}"', "{date:yyyy} is not a placeholder"),
        ('tag = "a", folder = "X/{year"', "stray brace"),
        ('property = "done", folder = "X"', "rules #1 property"),
    ],
)
def test_a_mistake_in_a_rule_is_named(root, rule, words):
    write(root, rules(rule))
    with pytest.raises(ArchiverError, match=re.escape(words)):
        Archiver(root)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('within = "Projcts", folder = "X"', "within Projcts, but there is no such folder. Did you mean Projects?"),
        ('within = "Projects", property = { staus = "done" }, folder = "X"', "Did you mean status?"),
        ('within = "Projects", folder = "X/{clinet}"', "Did you mean {client}?"),
        ('name = "b", folder = "X/{years}"', "Did you mean {year}?"),
    ],
)
def test_a_rule_that_cannot_match_gets_a_remark(root, rule, words):
    write(root, {"Projects/a.md": note("status: done", "client: Acme"), "b.md": note()} | rules(rule))
    assert words in " ".join(map(str, planned(root).plan.remarks))


def test_rules_in_a_chain_move_a_note_once_and_rules_in_a_circle_never(root):
    write(root, {"A/one.md": note(), "X/two.md": note()})
    write(root, rules(*(f'within = "{a}", folder = "{b}"' for a, b in ["AB", "BC", "XY", "YX"])))
    found = entries(root)
    assert found["A/one.md"].folder == "C"
    assert (found["X/two.md"].folder, found["X/two.md"].reason.cause) == (None, Directed.CIRCLE)


@pytest.mark.parametrize("folder", ["Shelf/{here}", "{here}/Shelf", "Archive/{here}", "Shelf/{year}/{here}", "Shelf"])
def test_no_rule_buries_a_note_ever_deeper(root, folder):
    write(root, {"Work/a.md": note("date: 2020-01-05"), "b.md": note("date: 2020-01-05")})
    write(root, rules(f'within = ".", folder = "{folder}"'))
    assert len(ticked(root)) == 2
    apply(root)
    assert ticked(root) == {}


def test_a_note_filed_by_its_files_year_stays_when_it_is_edited(root):
    write(root, {"Bills/1999/gas.md": note()} | rules('within = "Bills", folder = "Bills/{year}"'))
    assert ticked(root) == {}


def test_a_note_waits_if_its_year_is_unknown(root):
    write(root, tidy("Garden") | {"gas.md": note()} | rules('name = "gas", folder = "Bills/{year}"'))
    assert entries(root)["gas.md"].reason.cause is Directed.NO_DATE


@pytest.mark.parametrize("way", ["drag", "undo"])
def test_a_filed_note_that_was_moved_back_is_offered_unticked(root, way):
    write(root, {"Projects/a.md": note("status: done"), "Projects/b.md": note(), SETTINGS: DONE})
    planned(root)
    apply(root)
    if way == "undo":
        undo(root)
    else:
        shutil.move(root / "Archive/Projects/a.md", root / "Projects/a.md")
    entry = entries(root)["Projects/a.md"]
    assert (entry.ticked, entry.reason.cause) == (False, Retired.BROUGHT_BACK)


def test_notes_can_be_selected_by_a_rule_that_is_not_in_the_settings(root):
    write(root, {"Work/a.md": note("year: 1999"), "Work/b.md": note("year: 2001")})
    pipeline = Archiver(root).pipeline()
    pipeline.list_files()
    found = pipeline.selector.for_filed([Rule("Past", property={"year": "19*"}, within=".")])
    assert {path: entry.folder for path, entry in found.entries.items()} == {"Work/a.md": "Past"}


@pytest.fixture
def vault(root, monkeypatch):
    monkeypatch.setattr(watcher, "RETRY", 0.1)
    write(root, tidy("Garden", "Music", "Money") | {SETTINGS: DONE})
    return root


def test_watch_files_a_note_away_once_it_is_done_and_leaves_it_when_it_is_brought_back(vault):
    write(vault, {"Projects/a.md": note("status: active"), "Projects/b.md": note()})
    with watching(vault) as heard:
        write(vault, {"Projects/a.md": note("status: done")})
        assert heard.on("Projects/a.md").target == "Archive/Projects/a.md"
        shutil.move(vault / "Archive/Projects/a.md", vault / "Projects/a.md")
        write(vault, {"Projects/b.md": note("status: done")})
        assert heard.on("Projects/b.md").action is Action.MOVED
        passes(vault, heard)
    assert "Projects/a.md" in files(vault)


def test_watch_files_a_whole_project_away_when_none_of_it_is_open(vault):
    write(vault, {"Projects/Shed/Shed.md": note(), "Projects/Shed/cost.csv": "1", "Projects/Shed/.cost.csv.swp": ""})
    with watching(vault) as heard:
        write(vault, {"Projects/Shed/Shed.md": note("status: done")})
        assert heard.on("Projects/Shed/").action is Action.POSTPONED
    (vault / "Projects/Shed/.cost.csv.swp").unlink()
    with watching(vault) as heard:
        assert heard.on("Projects/Shed/").action is Action.MOVED
    assert {"Archive/Projects/Shed/Shed.md", "Archive/Projects/Shed/cost.csv"} <= files(vault)


def test_watch_moves_a_doubtful_note_once_it_is_old_enough(vault):
    write(vault, rules('older_than = "90d", folder = "Shelf"'))
    with watching(vault) as heard:
        write(vault, {"boat.md": about("Boats", 0)})
        os.utime(vault / "boat.md", (time.time() - 40 * 86400,) * 2)
        assert heard.on("boat.md").action is Action.WAITS
    write(vault, rules('older_than = "30d", folder = "Shelf"'))
    with watching(vault) as heard:
        assert heard.on("boat.md").action is Action.MOVED


def test_watch_keeps_both_versions_of_a_done_note_that_an_editor_saves_again(vault):
    write(vault, {"Projects/fence.md": note("status: done"), "Projects/gate.md": note()})
    with watching(vault) as heard:
        assert heard.on("Projects/fence.md").action is Action.MOVED
        write(vault, {"Projects/fence.md": note("status: done", body="One more thought.")})
        assert heard.on("Projects/fence.md", 2).action is Action.WAITS
    assert {"Projects/fence.md", "Archive/Projects/fence.md"} <= files(vault)


def test_a_plan_that_a_model_refines_keeps_the_lines_of_rules(root, server):
    write(root, tidy("Garden", "Music") | {"n.md": about("Garden", 40), SETTINGS: DONE})
    write(root, {"Projects/Shed/Shed.md": note("status: done"), "Projects/fence.md": note("status: done", body="")})
    server.script = [diligent, diligent, diligent]
    result = planned(root, server.flags)
    assert not result.failed
    assert {path: entry.folder for path, entry in result.plan.entries.items() if entry.ticked} == {
        "n.md": "Garden",
        "Projects/Shed/": "Archive/Projects",
        "Projects/fence.md": "Archive/Projects",
    }
