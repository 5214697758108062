"""A run that starts from the index reads only what changed, and decides as one that starts from nothing."""

import os
import random
import shutil

import numpy as np
import pytest

from note_archiver.archiver import Archiver, forget_folder
from note_archiver.index import store
from note_archiver.notes import worker
from note_archiver.notes.sandbox import Sandbox
from note_archiver.plan.model import Scope
from note_archiver.reasons.stages import Stage
from note_archiver.sorting import snapshot, tuning
from note_archiver.sorting.filing import ridge
from note_archiver.sorting.vectors.similarity import Vectors
from note_archiver.state import cache_dir
from tests.folders import about, apply, entries, planned, text, tidy, write

TOPICS = ("Garden", "Music", "Money")
FILED = "Music/mu-note-3.md"


@pytest.fixture
def vault(root, monkeypatch):
    """It counts as large, has been planned once, and has no file that is too fresh to be trusted."""
    monkeypatch.setattr(tuning, "ALWAYS_LEARNT_ANEW", 50)
    monkeypatch.setattr(store, "RACY_NS", 0)
    write(root, tidy(*TOPICS, each=60) | {f"new {topic}.md": about(topic, 900) for topic in TOPICS})
    planned(root)
    return root


@pytest.fixture
def opened(monkeypatch):
    paths = set()
    read = Sandbox.read
    monkeypatch.setattr(Sandbox, "read", lambda self, path, **options: paths.add(path) or read(self, path, **options))
    return paths


@pytest.fixture
def fits(monkeypatch):
    made = []
    inverse = ridge._inverse
    monkeypatch.setattr(ridge, "_inverse", lambda kernel: made.append(1) or inverse(kernel))
    return made


def cold(root):
    shutil.rmtree(cache_dir())
    return planned(root)


def stored():
    return b"".join(file.read_bytes() for file in cache_dir().rglob("*") if file.is_file())


def test_planning_again_opens_no_filed_note_learns_nothing_and_gives_the_same_plan(vault, opened, fits):
    write(vault, {"later.md": about("Garden", 901)})
    opened.clear()
    warm = planned(vault)
    assert opened == {"later.md", *(f"new {topic}.md" for topic in TOPICS)}
    assert not fits
    assert warm.plan.entries["later.md"].folder == "Garden"
    assert warm.plan.entries == cold(vault).plan.entries


def test_an_apply_opens_only_what_moves_and_what_links_to_it(vault, opened):
    write(vault, {FILED: "See [the beds](<../new Garden.md>).\n"})
    Archiver(vault).preview()
    opened.clear()
    apply(vault, {"new Garden.md": "Garden/beds.md"})
    assert opened - {"ARCHIVE_PLAN.md"} == {"new Garden.md", FILED}
    assert text(vault, FILED) == "See [the beds](<../Garden/beds.md>).\n"


def test_a_link_written_with_the_old_date_and_size_is_still_repaired(vault):
    write(vault, {FILED: "See [the beds](<../old Garden.md>).\n"})
    Archiver(vault).preview()
    before = (vault / FILED).stat()
    write(vault, {FILED: "See [the beds](<../new Garden.md>).\n"})
    os.utime(vault / FILED, ns=(before.st_atime_ns, before.st_mtime_ns))
    apply(vault, {"new Garden.md": "Garden/beds.md"})
    assert "../Garden/beds.md" in text(vault, FILED)


@pytest.mark.parametrize("seed", range(3))
def test_after_small_changes_the_folders_are_the_same_and_the_confidence_within_a_twentieth(vault, fits, seed):
    draw = random.Random(seed)
    for number in range(4):
        topic = draw.choice(TOPICS)
        write(vault, {f"{topic}/added {number}.md": about(topic, draw.random())})
        write(vault, {f"{topic}/{topic.lower()[:2]}-note-{number}.md": about(topic, draw.random())})
    fits.clear()
    warm = entries(vault)
    assert not fits
    for path, entry in cold(vault).plan.entries.items():
        assert (warm[path].folder, warm[path].ticked) == (entry.folder, entry.ticked)
        assert warm[path].confidence == pytest.approx(entry.confidence, abs=0.05)


def test_a_note_filed_since_the_fit_is_found_as_similar_and_as_a_duplicate(vault):
    write(vault, {"Garden/twin.md": about("Garden", 900)})
    plan = planned(vault).plan
    assert plan.entries["new Garden.md"].similar[0] == "Garden/twin.md"
    assert plan.duplicates == [["new Garden.md", "Garden/twin.md"]]


CHANGES = {
    "deleted": lambda root: (root / FILED).unlink(),
    "moved": lambda root: (root / FILED).rename(root / "Money/tune.md"),
    "pinned": lambda root: write(root, {FILED: f"---\narchive: false\n---\n{about('Music', 3)}"}),
    "ignored": lambda root: write(root, {".noteignore": FILED}),
    "given a secret": lambda root: write(root, {FILED: f"{about('Music', 3)}password: Kestrel-4471x\n"}),
    "a new folder": lambda root: write(root, {"Tunes/": ""}),
    "many new notes": lambda root: write(root, {f"Music/more {n}.md": about("Music", 500 + n) for n in range(10)}),
    "a damaged file": lambda root: damage(next(cache_dir().rglob("*.zip"))),
}


def damage(file):
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 3] + b"\xff" * 999 + data[len(data) // 3 + 999 :])


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_matters_has_the_folders_learnt_anew(vault, fits, change):
    CHANGES[change](vault)
    fits.clear()
    warm = entries(vault)
    assert fits
    assert warm == cold(vault).plan.entries


def test_a_small_folder_learns_from_its_first_notes(vault):
    write(vault, {"Odds/": "", "stray.md": "Kayak paddles, spray decks and a dry bag for the estuary.\n"})
    planned(vault)
    write(vault, {f"Odds/{n}.md": f"Kayak trip {n}: paddles, spray decks, the estuary tide.\n" for n in range(3)})
    assert entries(vault)["stray.md"].folder == "Odds"


@pytest.mark.parametrize("place", [None, "Passwords/bittern.md"])
def test_nothing_stays_of_a_note_that_is_deleted_or_put_among_passwords(vault, place):
    write(vault, {"Music/bittern.md": "The marsh bittern booms like a tuba at dusk.\n", "Passwords/": ""})
    (vault / FILED).unlink()
    planned(vault)
    assert b"booms like a tuba" in stored()
    if place:
        (vault / "Music/bittern.md").rename(vault / place)
    else:
        (vault / "Music/bittern.md").unlink()
    planned(vault)
    assert b"booms like a tuba" not in stored()


def test_a_plan_with_nothing_to_sort_still_drops_a_deleted_note(root):
    write(root, tidy(*TOPICS) | {"bittern.md": about("Music", 9), FILED: "The bittern booms like a tuba at dusk.\n"})
    planned(root)
    (root / "bittern.md").unlink()
    (root / FILED).unlink()
    planned(root)
    assert b"booms like a tuba" not in stored()


def test_a_document_is_extracted_once_for_two_plans_and_an_apply(root, monkeypatch):
    write(root, tidy(*TOPICS) | {"gig.html": f"<p>{about('Music', 90)}</p>"})
    asked = []
    extract = worker.WORKER.extract
    monkeypatch.setattr(worker.WORKER, "extract", lambda kind, data: asked.append(kind) or extract(kind, data))
    planned(root)
    planned(root)
    assert [move.target for move in apply(root).moves] == ["Music/gig.html"]
    assert asked == [".html"]


def test_no_link_is_stored_as_it_is_written(vault):
    write(vault, {FILED: "password: [[Kestrel-4471x]]\n"})
    planned(vault)
    apply(vault)
    assert b"kestrel" not in stored().lower()


def test_forgetting_a_folder_leaves_nothing_of_it(vault):
    assert list(cache_dir().rglob("*.zip"))
    forget_folder(vault)
    assert not list((cache_dir() / "index").iterdir())
    assert b"Garden" not in stored()


def test_a_plan_reports_no_learning_when_it_learns_nothing(vault):
    events = []
    Archiver(vault, events.append).plan(Scope(), lambda question: True)
    assert Stage.LEARNING() not in [getattr(event, "stage", None) for event in events]


def test_a_snapshot_makes_no_object_of_a_class_that_was_not_asked_for(tmp_path):
    snapshot.save(tmp_path / "a.zip", Vectors(None, np.ones(2)))
    assert snapshot.load(tmp_path / "a.zip", [Vectors]).dense.tolist() == [1, 1]
    assert snapshot.load(tmp_path / "a.zip", []) is None
