"""Naming folders, answering questions, and refining a plan around one's own edits."""

import json
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.plan.model import Scope
from note_archiver.plan.parser import parse
from note_archiver.state import cache_dir
from tests.folders import PLAN, about, apply, entries, files, fresh_root, planned, text, tidy, write
from tests.scripted import call, diligent, results

THREE = ("Garden", "Music", "Money")


def pile(*topics, each=6):
    return {f"{topic}{n}.md": about(topic, n) for topic in topics for n in range(each)}


def ticked(root):
    return {item.path: section.folder for section, item in parse(text(root, PLAN)).items() if item.ticked}


def by_topic(placed):
    """The folders that each topic's notes are ticked for."""
    found = {}
    for path, folder in placed.items():
        found.setdefault(re.match(r"\D+", path)[0], set()).add(folder)
    return found


def edit(root, old, new):
    before = text(root, PLAN)
    assert re.search(old, before)
    write(root, {PLAN: re.sub(old, new, before, count=1)})


def move_line(root, path, heading):
    line = re.search(rf"- \[.\] `{path}`.*\n", text(root, PLAN))[0]
    edit(root, re.escape(line), "")
    write(root, {PLAN: f"{text(root, PLAN)}\n## {heading}\n{line.replace('[ ]', '[x]')}"})


def test_notes_go_into_the_named_folders_and_a_stranger_stays_unticked(root):
    write(root, pile(*THREE))
    found = entries(root, into=("Hobbies/Gardening", "Hobbies/Music"))
    assert by_topic(ticked(root)) == {"Garden": {"Hobbies/Gardening"}, "Music": {"Hobbies/Music"}}
    assert {entry.folder for entry in found.values()} == {"Hobbies/Gardening", "Hobbies/Music"}


@pytest.mark.parametrize("typed", ["Quuxery: mortgage, pension, budget", " Quuxery/ ：mortgage，pension，budget "])
def test_a_description_tells_what_a_name_does_not(root, typed):
    write(root, pile(*THREE))
    planned(root, into=(typed, "Music"))
    assert by_topic(ticked(root)) == {"Money": {"Quuxery"}, "Music": {"Music"}}
    assert re.search(r"## Quuxery\n\nYour folder.*\n\n> mortgage.*budget\n", text(root, PLAN))


def test_a_lone_note_is_listed_under_the_one_name_that_it_speaks_of(root):
    write(root, pile("Garden", "Music") | {"b.md": "Bleed the boiler when the radiators go cold. The boiler is old."})
    planned(root, into=("Gardening", "Music", "Zork: boiler, repairs"))
    assert ("Zork", "b.md") in {(section.folder, item.path) for section, item in parse(text(root, PLAN)).items()}


def test_names_may_be_in_another_language_than_the_notes(root):
    write(root, pile(*THREE))
    planned(root, into=("园艺", "音乐"))
    assert by_topic(ticked(root)) == {"Garden": {"园艺"}, "Music": {"音乐"}}


@pytest.mark.parametrize(
    "given_as", [{"Gardening/": "", "Music/": ""}, {".note-archiver.toml": 'into = ["Gardening", "Music"]'}]
)
def test_empty_folders_and_the_setting_work_as_the_flag_does(root, given_as):
    write(root, pile(*THREE))
    by_flag = {path: (e.folder, e.ticked) for path, e in entries(root, into=("Gardening", "Music")).items()}
    write(root, given_as)
    assert {path: (e.folder, e.ticked) for path, e in entries(root).items()} == by_flag


def test_a_named_folder_stands_beside_those_on_disk(root):
    write(root, tidy("Garden", "Music") | {"Stars0.md": about("Stars", 0), "Music9.md": about("Music", 90)})
    write(root, pile("Boats"))
    planned(root, into=("Astronomy",))
    assert ticked(root) == {"Stars0.md": "Astronomy", "Music9.md": "Music"}


@pytest.mark.parametrize(
    ("typed", "message"), [("../Out", "outside"), (": tax", "names no folder"), ("Why?", "cannot use")]
)
def test_a_name_that_no_folder_can_have_is_refused(root, typed, message):
    write(root, pile("Garden"))
    with pytest.raises(ArchiverError, match=message):
        planned(root, into=(typed,))
    assert PLAN not in files(root)


def test_a_plan_typed_from_nothing_is_all_the_users_and_the_rest_follows(root, cli):
    typed = "My own words.\n\n## Zork\n- [x] `Garden0.md` since\n- [x] `.\\garden1.md`\n## Blat\n- [x] `Music0.md`\n"
    write(root, pile("Garden", "Music") | {PLAN: typed})
    dry = json.loads(cli("plan", root, "--refine", "--into=Zork", "--into=Blat", "--json", "--dry-run").stdout)
    assert text(root, PLAN) == typed
    assert {note["path"] for note in dry["notes"] if note["by"] == "user"} == {"Garden0.md", "Garden1.md", "Music0.md"}
    assert set(dry["questions"]) == {note["path"] for note in dry["notes"] if note["by"] == "engine"}

    cli("plan", root, "--refine")
    assert set(typed.splitlines()) <= set(text(root, PLAN).splitlines())
    apply(root)
    assert {path.split("/")[0] + path.split("/")[1][0] for path in files(root)} == {"ZorkG", "BlatM"}


def test_refining_keeps_every_decision_and_remark_even_with_no_cache(root):
    write(root, pile(*THREE))
    garden = entries(root)["Garden0.md"].folder
    edit(root, f"## {garden}\n", "## Allotment\n\nRemember the shed.\n")
    edit(root, r"\[x\] `Music1.md`", "[ ] `Music1.md`")
    edit(root, r"- \[x\] `Music2.md`.*\n", "")
    move_line(root, "Money0.md", "Allotment")
    write(root, {"Garden9.md": about("Garden", 90)} | pile("Stars"))

    for _ in range(2):
        shutil.rmtree(cache_dir())
        found = entries(root, refine=True)
        assert by_topic(ticked(root))["Garden"] == {"Allotment"}
        assert (
            ticked(root).items()
            >= {"Money0.md": "Allotment", "Garden9.md": "Allotment", "Stars0.md": "Astronomy"}.items()
        )
        assert not {"Music1.md", "Music2.md"} & ticked(root).keys()
        assert {path for path, entry in found.items() if entry.by == "user"} == {"Money0.md", "Music1.md", "Music2.md"}
        assert text(root, PLAN).count("Remember the shed.") == 1


def test_refining_an_unedited_plan_changes_nothing(samples):
    first = planned(samples, rename=True).text
    assert planned(samples, refine=True).text == first


def test_a_refined_plan_is_not_replaced_without_asking(root):
    write(root, pile(*THREE))
    planned(root)
    edit(root, r"\[x\] `Music1.md`", "[ ] `Music1.md`")
    planned(root, refine=True)
    with pytest.raises(ArchiverError, match="was kept"):
        Archiver(root).plan(Scope(), lambda question: False)


def test_an_edited_plan_from_another_machine_is_all_the_users(root):
    write(root, pile(*THREE))
    planned(root)
    move_line(root, "Money0.md", "Elsewhere")
    before = ticked(root)
    shutil.rmtree(Archiver(root).state / "baselines")
    assert {entry.by for entry in entries(root, refine=True).values()} == {"user"}
    assert ticked(root) == before


def test_a_wrong_heading_or_a_missing_plan_is_named(root):
    write(root, pile("Garden"))
    with pytest.raises(ArchiverError, match="no plan"):
        planned(root, refine=True)
    write(root, {PLAN: "\n## What?\n"})
    with pytest.raises(ArchiverError, match="Line 2"):
        planned(root, refine=True)


def test_no_note_follows_a_line_into_the_archive(root):
    write(
        root,
        pile("Garden", "Music") | tidy("Money") | {"Archive/old.md": "old", PLAN: "## Archive\n- [x] `Garden0.md`\n"},
    )
    planned(root, refine=True)
    assert [path for path, folder in ticked(root).items() if folder == "Archive"] == ["Garden0.md"]


def test_a_question_is_answered_by_a_tick_and_others_follow(root):
    write(root, pile("Garden", "Music", "Boats"))
    planned(root, into=("Gardening", "Music", "Zork"))
    asked = re.search(r"# Questions\n(?:.*\n)*?- `(Boats\d.md)`.*\n(?:  - .*\n)*?  - \[ \] `Zork/`", text(root, PLAN))
    write(root, {PLAN: text(root, PLAN).replace(asked[0], asked[0].replace("[ ] `Zork", "[x] `Zork"))})
    assert (asked[1], f"Zork/{asked[1]}") in {(m.source, m.target) for m in Archiver(root).preview().changes.moves}

    found = entries(root, refine=True)
    assert found[asked[1]].by == "user"
    assert {entry.folder for path, entry in found.items() if path.startswith("Boats")} == {"Zork"}
    assert text(root, PLAN).count(f"`{asked[1]}`") == 1


def test_two_ticks_under_one_question_move_nothing():
    document = parse("- `a.md`\n  - [x] `A/`\n  - [x] `B/`\n")
    assert (list(document.items()), [line for line, _ in document.unusable]) == ([], [3])


def test_questions_are_many_and_unlike_one_another(root):
    write(root, pile("Garden", "Music", "Money", "Stars", "Boats", each=12))
    asked = planned(root, into=("Zork", "Blat")).as_json()["questions"]
    assert len(set(asked)) == 50
    assert len({path[:3] for path in asked[:5]}) == 5


def test_descriptions_and_answers_outlive_the_apply(root):
    write(root, tidy("Garden", "Music") | {"odd.md": about("Music", 90)})
    write(
        root,
        {PLAN: "## Garden\n- [x] `odd.md`\n## Zork\n> telescope, galaxy, comet\n- [x] `n.md`\n", "n.md": "A list."},
    )
    apply(root)
    write(root, {"Stars0.md": about("Stars", 0)})
    planned(root)
    assert ticked(root) == {"Stars0.md": "Zork"}
    assert "> telescope, galaxy, comet" in text(root, PLAN)


def test_a_model_neither_overrules_the_user_nor_invents_a_folder(root, server):
    write(root, pile("Garden", "Music", each=3) | {PLAN: "## Music\n- [x] `Garden0.md`\n"})
    moves = [
        call("move_note", path="Garden0.md", folder="Gardening", quote=about("Garden", 0)[:25]),
        call("move_note", path="Garden1.md", folder="Invented", quote=about("Garden", 1)[:25]),
    ]
    server.script = [diligent, moves, diligent]
    planned(root, server.flags, refine=True, into=("Gardening", "Music"))
    assert [result[:6] for result in results(server.requests[2])[-2:]] == ["Error:"] * 2
    assert ticked(root)["Garden0.md"] == "Music"


@pytest.fixture
def steering(root):
    write(root, pile("Garden", "Music", "Money", "Stars", each=8))
    archiver = Archiver(root)
    archiver.plan(Scope(), lambda question: True)
    return archiver.steering()


def step(steering, revision):
    assert steering.editor.take(revision)
    return revision


def test_a_new_folder_draws_its_notes_and_one_step_takes_all_back(root, steering):
    before = text(root, PLAN)
    steering.editor.create_folder("Zork: telescope, galaxy, comet")
    steering.editor.move(["Stars0.md", "Stars1.md"], "Zork")
    followed = step(steering, steering.resort()).followed
    assert {change.path for change in followed} == {f"Stars{n}.md" for n in range(2, 8)}
    assert "## Astronomy" not in text(root, PLAN)
    assert steering.editor.step_back()
    assert steering.editor.step_back()
    assert text(root, PLAN) == before
    assert steering.resort().changes == []


def test_a_revision_is_dropped_if_the_user_has_gone_on(root, steering):
    revision = steering.dissolve("Music")
    steering.editor.tick(["Garden0.md"], False)
    assert not steering.editor.take(revision)
    assert ticked(root)["Music0.md"] == "Music"


def test_a_dissolved_folder_stays_gone(root, steering):
    step(steering, steering.dissolve("Music"))
    assert "Music" not in steering.editor.folders
    assert "Music" not in {entry.folder for entry in entries(root, refine=True).values()}


def test_fewer_folders_merges_two_and_a_split_or_more_parts_them(root, steering):
    step(steering, steering.fewer_folders())
    assert len(set(ticked(root).values())) == 3
    step(steering, steering.more_folders())
    assert [len(folders) for folders in by_topic(ticked(root)).values()] == [1] * 4
    assert len(set(ticked(root).values())) == 4
    steering.editor.move([f"Music{n}.md" for n in range(6)], "Music")
    with pytest.raises(ArchiverError, match="No separate topics"):
        steering.split("Music")


def test_typed_folders_replace_the_proposed_ones_in_a_resumed_plan(root, steering):
    resumed = Archiver(root).steering()
    step(resumed, resumed.use_only(["Plants: soil, compost", "Band: guitar, chord"]))
    assert by_topic(ticked(root)) == {"Garden": {"Plants"}, "Music": {"Band"}}
    assert {entry.folder for entry in entries(root, refine=True).values()} == {"Plants", "Band"}


NOTES = pile(*THREE, each=4)
STEPS = st.tuples(st.sampled_from(sorted(NOTES)), st.sampled_from([None, "Music", "Zork", "Zork/Deep", "."]))


@settings(max_examples=15)
@given(st.lists(STEPS, min_size=1, max_size=6))
def test_whatever_the_user_decides_stands_and_every_note_is_listed_once(tmp_path_factory, steps):
    root = fresh_root(tmp_path_factory)
    write(root, NOTES)
    planned(root)
    steering = Archiver(root).steering()
    decided = {}
    for path, folder in steps:
        if folder:
            steering.editor.move([path], folder)
            decided[path] = folder
        elif path in ticked(root):
            steering.editor.tick([path], False)
            decided[path] = None
        step(steering, steering.resort())
    planned(root, refine=True)
    assert {path: ticked(root).get(path) for path in decided} == decided
    listed = Archiver(root).editor().lines(lambda *_: True)
    assert sorted(item.path for _, item in listed) == sorted(NOTES)
