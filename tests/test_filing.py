import pytest

from note_archiver.reasons.sorting import Placed
from tests.folders import PLAN, about, apply, entries, files, planned, snapshot, tidy, undo, write

THREE = ("Garden", "Music", "Money")


def test_a_note_is_filed_with_its_like_and_explained(root):
    write(root, tidy(*THREE, each=12) | {"00 Inbox/n.md": about("Music", 90)})
    plan = planned(root).plan
    entry = plan.entries["00 Inbox/n.md"]
    assert (entry.folder, entry.ticked, entry.sure) == ("Music", True, True)
    assert entry.runner_up in ("Garden", "Money")
    assert [path[:6] for path in entry.similar] == ["Music/"] * 3
    assert "right 100% of the time" in str(plan.remarks[0])


def test_nested_and_empty_folders_receive_notes(root):
    nested = {f"Hobbies/{path}": words for path, words in tidy("Garden", "Music").items()}
    write(root, nested | tidy("Money") | {"Astronomy/": "", "a.md": about("Music", 90), "b.md": about("Stars", 90)})
    assert {path: entry.folder for path, entry in entries(root).items() if entry.ticked} == {
        "a.md": "Hobbies/Music",
        "b.md": "Astronomy",
    }


@pytest.mark.parametrize("mark", ["#alpha", "[[Alpha hub]]"])
def test_tags_and_links_decide_where_the_words_do_not(root, mark):
    notes = {
        f"{p}/{n}.md": f"{about('Money', p + str(n))}#{p.lower()} [[{p} hub]]"
        for p in ("Alpha", "Beta")
        for n in range(6)
    }
    write(root, notes | {"n.md": about("Money", 90) + mark})
    assert entries(root)["n.md"].folder == "Alpha"


@pytest.mark.parametrize("folders", [THREE, THREE[:1]])
def test_a_stranger_stays_and_several_become_a_new_folder(root, folders):
    write(root, tidy(*folders) | {"s0.md": about("Boats", 0)})
    assert not entries(root)["s0.md"].ticked
    write(root, {f"s{n}.md": about("Stars", n) for n in range(1, 4)})
    found = entries(root)
    assert {path: entry.folder for path, entry in found.items() if entry.ticked} == {
        f"s{n}.md": "Astronomy" for n in (1, 2, 3)
    }
    assert not any(entry.sure for entry in found.values())


def test_rules_win_and_a_pin_wins_over_them(root):
    rules = """
        rules = [
            {tag = "#tax", folder = "Money/Tax"}, {name = "scan*", folder = "scans"}, {text = "ACME", folder = "music"},
        ]"""
    garden = about("Garden", 90)
    loose = {
        "a.md": garden + "#tax/2026",
        "Scan 1.md": garden,
        "c.md": garden + "acme",
        "d.md": "---\narchive: false\n---\n#tax",
    }
    write(root, tidy(*THREE) | loose | {".note-archiver.toml": rules})
    found = {path: (entry.folder, entry.sure) for path, entry in entries(root).items()}
    assert found == {
        "a.md": ("Money/Tax", True),
        "Scan 1.md": ("scans", True),
        "c.md": ("Music", True),
        "d.md": (None, False),
    }


def test_what_a_habit_owns_is_neither_moved_nor_filed_into(root):
    owned = {f"Log/2026-01-0{n}.md": about("Stars", n) for n in range(1, 5)}
    for folder in ("Templates", "Forms", "日记", "attachments", "tool"):
        owned |= {f"{folder}/{n}.md": about("Stars", n) for n in range(4)}
    owned |= {"tool/.git/HEAD": "", ".obsidian/templates.json": '{"folder": "Forms"}'}
    loose = dict.fromkeys(
        ["2026-03-04.md", "2026年3月4日.md", "README.md", "Inbox/2026-03-04 band.md"], about("Music", 90)
    )
    write(root, tidy(*THREE) | owned | loose | {"star.md": about("Stars", 90)})
    found = {path: entry.folder for path, entry in entries(root, everything=True).items() if entry.ticked}
    assert found == {"Inbox/2026-03-04 band.md": "Music"}


@pytest.mark.parametrize("mark", ["logseq/config.edn", "dendron.yml"])
def test_a_flat_vault_is_left_alone(root, mark):
    write(root, {f"{n}.md": about("Garden", n) for n in range(6)} | {mark: ""})
    assert "vault" in str(planned(root, everything=True).why_nothing)


def test_an_undone_move_is_not_repeated_even_after_an_edit(root):
    write(root, tidy(*THREE) | {"n.md": about("Music", 90)})
    entries(root)
    apply(root)
    undo(root)
    write(root, {"n.md": about("Music", 90) + "More on the chorus.", "twin.md": about("Music", 90) + "Again."})
    found = entries(root)
    assert (found["n.md"].ticked, found["n.md"].reason) == (False, Placed.MOVED_BACK())
    assert not found["twin.md"].sure


def test_similar_notes_follow_a_correction(root):
    gig = "wedding gig quartet venue booking "
    write(root, tidy(*THREE) | {"gig.md": gig + about("Music", 90), "gig2.md": gig + about("Music", 91)})
    assert entries(root)["gig2.md"].folder == "Music"
    apply(root, {"gig.md": "Music/gig.md"})
    (root / "Music/gig.md").rename(root / "Money/gig.md")
    found = entries(root, everything=True)
    assert found["gig2.md"].folder == "Money"
    assert "Money/gig.md" not in found


def test_undoing_a_whole_plan_leaves_the_next_one_ticked_but_not_sure(root):
    write(root, tidy(*THREE) | {f"{n}.md": about("Music", 90 + n) for n in range(5)})
    entries(root)
    apply(root)
    undo(root)
    assert {(entry.ticked, entry.sure) for entry in entries(root).values()} == {(True, False)}


def test_a_note_left_unticked_in_an_applied_plan_stays_unticked(root):
    write(root, tidy(*THREE) | {"a.md": about("Music", 90), "b.md": about("Music", 91)})
    write(root, {PLAN: planned(root).text.replace("[x] `b.md`", "[ ] `b.md`")})
    apply(root)
    entry = entries(root, everything=True)["b.md"]
    assert (entry.folder, entry.ticked, entry.reason) == ("Music", False, Placed.DECLINED())


def test_all_ticks_a_misfiled_note_splits_a_dump_and_then_rests(root):
    dump = {
        f"Misc/{topic}{n}.md": about(topic, 50 + n)
        for topic, count in (("Stars", 5), ("Money", 2))
        for n in range(count)
    }
    write(root, tidy(*THREE) | dump | {"Garden/stray.md": about("Music", 90)})
    assert entries(root) == {}
    found = {path: entry.folder for path, entry in entries(root, everything=True).items() if entry.ticked}
    assert found == {"Garden/stray.md": "Music"} | {path: "Astronomy" if "Stars" in path else "Money" for path in dump}
    before = snapshot(root)
    apply(root)
    assert not (root / "Misc").exists()
    assert entries(root, everything=True) == {}
    undo(root)
    assert snapshot(root) == before


def test_all_offers_a_merge_unticked(root):
    write(root, tidy(*THREE) | {f"Gardens/{n}.md": about("Garden", 50 + n) for n in range(3)})
    found = entries(root, everything=True)
    assert {(path[:8], entry.folder, entry.ticked) for path, entry in found.items()} == {("Gardens/", "Garden", False)}
    assert "Gardens/0.md" in files(root)


def test_just_three_strangers_on_one_subject_become_a_folder(root):
    write(root, tidy(*THREE) | {f"s{n}.md": about("Stars", n) for n in range(3)})
    assert {(entry.folder, entry.ticked) for entry in entries(root).values()} == {("Astronomy", True)}


def test_three_unrelated_strangers_become_no_folder(root):
    write(root, tidy("Garden", "Music") | {f"{topic}.md": about(topic, 0) for topic in ("Stars", "Boats", "Money")})
    assert not any(entry.ticked for entry in entries(root).values())


def test_a_new_topic_takes_the_users_own_name_for_its_subject(root):
    write(root, tidy(*THREE) | {"天文/old.md": "一份旧的清单", **{f"s{n}.md": about("Stars", n) for n in range(5)}})
    assert {entry.folder for entry in entries(root).values()} == {"天文"}


def test_a_note_like_no_folder_is_listed_under_none(root):
    write(root, tidy(*THREE) | {"s.md": about("Boats", 0)})
    assert "# Left in place\n\n- `s.md`: fits no folder" in planned(root).text


def test_a_folder_named_inbox_receives_nothing(root):
    write(root, tidy("Music", "Money") | {"Inbox/g.md": about("Garden", 0), "n.md": about("Garden", 0) + "More."})
    write(root, {".note-archiver.toml": 'inbox = ["Capture"]'})
    assert entries(root)["n.md"].folder != "Inbox"


def test_nothing_is_sure_where_the_folders_overlap(root):
    mixed = {f"{'AB'[n % 3 == 0]}/{n}.md": about("Garden", 0) + f"w{n}" for n in range(30)}
    write(root, mixed | {"n.md": about("Garden", 0)})
    assert not entries(root)["n.md"].sure


def test_no_record_is_claimed_on_folders_that_a_plan_just_made(root):
    write(root, {f"{topic}{n}.md": about(topic, n) for topic in THREE for n in range(12)})
    planned(root)
    apply(root)
    write(root, {"n.md": about("Music", 90)})
    plan = planned(root).plan
    assert (plan.entries["n.md"].sure, plan.remarks) == (True, [])


def test_all_rests_when_a_plan_put_every_note_in_a_dump(root):
    write(root, {"a.md": about("Garden", 0)})
    apply(root, {"a.md": "Misc/a.md"})
    assert entries(root, everything=True) == {}
