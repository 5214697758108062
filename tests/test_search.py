"""Search finds the note that is meant, shows where, and keeps secrets out."""

import json
import os
import random
import zlib
from contextlib import closing
from sqlite3 import connect

import numpy as np
import pytest

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.events import Progress
from note_archiver.index.database import index_file
from note_archiver.reasons.searching import SearchRemark, SearchStage
from note_archiver.search import encoding, rows, searcher
from note_archiver.search.terms import normalised, term_id, term_ids, terms
from note_archiver.settings import Settings
from tests.folders import write

FILLER = "The committee met again and nothing much was settled that evening.\n"
NOTES = {
    "Kitchen/loaf.md": "---\ntags: [baking/bread, weekend plans]\n---\n# Rye loaf\n\nFeed the starter overnight.\n",
    "Kitchen/Old jars/pickles.md": "Brine the gherkins for a week. The starter is dill. #preserves\n",
    "Workshop/build.md": "It stopped with\n\n    fatal: could not\n    open the lock (E4021)\n\n#include <flock.h>\n",
    "Workshop/locks.md": "# Open the lock\n\nCould not pick the lock. A fatal lock, not open, could be. Lock, lock.\n",
    "minutes.md": FILLER * 3000 + "Someone left a theodolite in the hall.\n" + FILLER * 100,
    "茶.md": "今天学了怎么冲泡龙井，水温八十度左右最合适。\n",
    "café.txt": "Running to the Crème Brûlée stall 🍮\n",
}


@pytest.fixture
def notes(root):
    write(root, NOTES)
    return root


def found(root, query, **options):
    return [result.path for result in Archiver(root).search(query, **options).results]


def best(root, query):
    return Archiver(root).search(query).results[0]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("GHERKIN", "Kitchen/Old jars/pickles.md"),
        ("pickle", "Kitchen/Old jars/pickles.md"),
        ("e4021", "Workshop/build.md"),
        ("龙井怎么泡", "茶.md"),
        ("龍井", "茶.md"),
        ("茶", "茶.md"),
        ("creme brulee", "café.txt"),
        ("ｃａｆｅ\u0301", "café.txt"),
        ("🍮", "café.txt"),
    ],
)
def test_a_note_is_found_however_its_words_are_spelt(notes, query, path):
    assert found(notes, query) == [path]


def test_one_chinese_character_of_a_word_is_no_match(notes):
    assert found(notes, "水稻") == []
    assert found(notes, "井水") == ["茶.md"]


def test_the_middle_of_a_long_note_is_searched_and_its_line_is_given(notes):
    result = best(notes, "theodolite")
    assert (result.path, result.line) == ("minutes.md", 3001)
    assert result.passage.startswith("Someone left a theodolite")


def test_a_match_far_along_a_line_is_in_the_passage(root):
    write(root, {"a.md": "and so on " * 500 + "marzipan " + "and so forth " * 500})
    assert "marzipan" in best(root, "marzipan").passage


def test_an_exact_message_or_name_comes_first(notes):
    result = best(notes, "fatal: could not open the lock")
    assert (result.path, result.line) == ("Workshop/build.md", 3)
    write(notes, {"Starter.md": "Flour and water.", "more.md": "# Starter starter\n\nstarter " * 3})
    assert found(notes, "starter")[0] == "Starter.md"


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ('"pick the lock"', ["Workshop/locks.md"]),
        ("“not open the lock”", ["Workshop/build.md"]),
        ('"the loc"', []),
        ('"水温八十"', ["茶.md"]),
        ("starter #baking", ["Kitchen/loaf.md"]),
        ("#Baking/Bread", ["Kitchen/loaf.md"]),
        ("#weekend-plans", ["Kitchen/loaf.md"]),
        ("starter #preserves", ["Kitchen/Old jars/pickles.md"]),
        ("starter #dill", []),
        ("#include <flock.h>", ["Workshop/build.md"]),
        ('starter in:"old JARS"', ["Kitchen/Old jars/pickles.md"]),
        ("gherkins in:Kitchen\\", ["Kitchen/Old jars/pickles.md"]),
        ("lock in:Work", []),
    ],
)
def test_phrases_tags_and_folders_narrow_a_search(notes, query, paths):
    assert found(notes, query) == paths


def test_no_text_is_an_error(notes):
    warm = Archiver(notes).searcher
    warm.refresh()
    draw = random.Random(0)
    pieces = [*"\"“#*()[\\-:' \n\0\udc80_龙ि¨\u0301ﷺ", "in:", " AND ", "NEAR", "lock", "c++", "ß"]
    for _ in range(400):
        warm.search("".join(draw.choices(pieces, k=draw.randrange(6))), typing=draw.random() < 0.5)
    assert warm.search('(gherkins* OR "')[0].path == "Kitchen/Old jars/pickles.md"


@pytest.mark.parametrize("word", ["theodolite", "running"])
def test_a_word_is_found_while_it_is_being_typed(notes, word):
    warm = Archiver(notes).searcher
    warm.refresh()
    for length in range(4, len(word) + 1):
        assert word in warm.search(word[:length], typing=True)[0].passage.lower()
    assert warm.search("theo ", typing=True) == []


def test_private_notes_are_searched_but_not_ignored_ones_or_the_plan(root):
    searched = ["Journal/2024-05-01.md", "Archive/old.md", "page.html", "pinned.md"]
    write(root, dict.fromkeys([*searched, "Sealed/a.md", "ARCHIVE_PLAN.md"], "A kestrel hovered."))
    write(root, {"pinned.md": "---\narchive: false\n---\nA kestrel.", ".noteignore": "Sealed"})
    assert sorted(found(root, "kestrel")) == sorted(searched)


def all_indexed(root):
    file = index_file(Archiver(root).state.name)
    with closing(connect(file)) as index:
        texts = [zlib.decompress(value) for (value,) in index.execute("SELECT value FROM rows_search_texts")]
    return b"".join([file.read_bytes(), *texts])


def test_a_note_that_becomes_ignored_leaves_the_index(notes):
    assert found(notes, "gherkins")
    write(notes, {".noteignore": "Kitchen"})
    assert found(notes, "gherkins") == []
    assert b"gherkins" not in all_indexed(notes)


def test_a_secret_is_not_found_shown_or_stored_and_lines_stay_right(root):
    key = (
        "-----BEGIN PRIVATE KEY-----\n"
        + "MIIEvQIBADANBgkq7hkiG9w0BAQEFAASCBKcwggSj\n" * 3
        + "-----END PRIVATE KEY-----"
    )
    long = FILLER * 2000 + "password: wombat77\n"
    write(root, {"router.md": f"password: wombat77\n\n{key}\n\nThe aerial.", "long.md": long})
    write(root, {"Bank passwords.md": "wombat77"})
    assert found(root, "wombat77") == []
    assert "Bank passwords.md" in found(root, "bank")
    assert "wombat" not in repr(Archiver(root).search("password"))
    assert b"wombat" not in all_indexed(root)
    assert b"MIIEv" not in all_indexed(root)
    assert best(root, "aerial").line == 9


def test_an_empty_folder_and_empty_or_binary_notes_are_no_trouble(root):
    assert found(root, "anything") == []
    (root / "blank.md").write_bytes(b"")
    (root / "noise.txt").write_bytes(bytes(range(256)) * 4)
    assert found(root, "blank") == ["blank.md"]
    assert found(root, "noise") == ["noise.txt"]
    assert Archiver(root).related("blank.md").results == []


def test_only_a_first_search_reports_indexing(notes):
    for expected in (True, False):
        events = []
        Archiver(notes, events.append).search("lock")
        stages = {event.stage.cause for event in events if isinstance(event, Progress)}
        assert (SearchStage.INDEXING in stages) == expected


def test_notes_can_be_found_while_others_are_still_being_indexed(notes, monkeypatch):
    monkeypatch.setattr(rows, "SAVED_TOGETHER", 2)
    warm = Archiver(notes).searcher
    seen = []
    words_row = rows.words_row

    def searching_meanwhile(*arguments):
        seen.append((len(warm.search("")), warm.remarks()))
        return words_row(*arguments)

    monkeypatch.setattr(rows, "words_row", searching_meanwhile)
    warm.refresh()
    assert (2, [SearchRemark.NOT_INDEXED(count=len(NOTES) - 2)]) in seen
    assert warm.remarks() == []


def test_notes_and_queries_number_their_terms_alike():
    draw = random.Random(0)
    for _ in range(200):
        text = normalised("".join(draw.choices([*"龙井茶かナ한글กา ，é1", "information ", "привет"], k=8)))
        assert sorted(term_ids(text).tolist()) == sorted(map(term_id, terms(text)))


def test_a_warm_search_outlasts_the_loss_of_its_index(notes):
    archiver = Archiver(notes)
    archiver.searcher.refresh()
    index_file(archiver.state.name).unlink()
    assert archiver.searcher.search("gherkins")[0].line == 1


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_moves_and_deletions_results_equal_those_of_a_new_index(root, seed, encoder):
    draw = random.Random(seed)
    words = ["heron", "egret", "oboe", "bassoon", "#reeds", "龙井", "\n\n", FILLER * 4]
    (root / "Sub").mkdir()
    files = [root / folder / name for folder in ("", "Sub") for name in ("heron.md", "b.md", "c.org")]
    warm = Archiver(root)
    for _ in range(8):
        for file in draw.choices(files, k=3):
            action = draw.choice(["write", "move", "delete"]) if file.exists() else "write"
            if action == "write":
                file.write_text(" ".join(draw.choices(words, k=6)), "utf-8")
            elif action == "move":
                file.replace(draw.choice(files))
            else:
                file.unlink()
        new = Archiver(root)
        new.state = new.state.with_name(os.urandom(4).hex())
        for query in ("heron oboe", "#reeds", "龙井 bird"):
            assert warm.search(query, thorough=True) == new.search(query, thorough=True)


class SubjectEncoder:
    """Knows birds from instruments."""

    SUBJECTS = (("bird", "heron", "egret"), ("instrument", "oboe", "bassoon"))

    def __init__(self, *_):
        pass

    def load(self):
        pass

    def vector(self, text):
        counts = [sum(map(text.count, subject)) for subject in self.SUBJECTS]
        vector = np.repeat([*counts, 0.1], 16).astype(np.float32)
        return vector / np.linalg.norm(vector)


@pytest.fixture
def encoder(monkeypatch):
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", "english")
    monkeypatch.setenv("NOTE_ARCHIVER_MULTILINGUAL_ENCODER", "multilingual")
    monkeypatch.setattr(encoding, "Encoder", SubjectEncoder)


def test_meaning_finds_a_passage_that_has_none_of_the_words(root, encoder):
    write(root, {"walk.md": FILLER * 40 + "A heron stood there.\n" + FILLER * 40, "band.md": "Buy oboe reeds."})
    [result] = Archiver(root).search("bird").results
    assert result.path == "walk.md"
    assert 33 < result.line <= 41


def test_an_empty_note_means_nothing(root, encoder):
    write(root, {"1.md": "", "2.md": FILLER})
    assert found(root, "meeting") == ["2.md"]
    assert Archiver(root).related("1.md").results == []


def test_the_real_encoder_finds_a_note_by_what_it_means(root, monkeypatch):
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", Settings.encoder)
    write(root, {"a.md": "Cortisol from the adrenal glands rises when we are under pressure.", "b.md": FILLER})
    for _ in ("first", "again"):
        answer = Archiver(root).search("stress hormone")
        if answer.remarks:
            pytest.skip(str(answer.remarks[0]))
        assert [result.path for result in answer.results] == ["a.md"]


def test_meaning_that_is_not_yet_weighed_is_owned_up_to(notes, encoder, monkeypatch):
    monkeypatch.setattr(searcher, "FIRST_SECONDS", 0)
    hurried = Archiver(notes).search("gherkins")
    assert [result.path for result in hurried.results] == ["Kitchen/Old jars/pickles.md"]
    assert hurried.remarks == [SearchRemark.WORDS_ONLY(count=len(NOTES))]
    assert Archiver(notes).search("gherkins", thorough=True).remarks == []


def test_without_its_encoder_search_works_by_words_and_says_so(notes, monkeypatch, tmp_path):
    monkeypatch.setenv("NOTE_ARCHIVER_MULTILINGUAL_ENCODER", str(tmp_path / "missing"))
    answer = Archiver(notes).search("gherkins")
    assert len(answer.results) == 1
    assert [remark.cause for remark in answer.remarks] == [SearchRemark.NO_ENCODER]


def test_related_notes_share_words_or_meaning(root, encoder):
    write(root, {"a.md": "heron", "b.md": "egret", "c.md": "oboe"})
    assert [result.path for result in Archiver(root).related("a.md").results] == ["b.md"]


@pytest.mark.parametrize("typed", ["Workshop/locks.md", "workshop\\LOCKS.md", "locks"])
def test_a_note_is_named_by_its_path_or_its_name(notes, typed):
    paths = [result.path for result in Archiver(notes).related(typed).results]
    assert paths[0] == "Workshop/build.md"
    assert "Workshop/locks.md" not in paths


def test_a_note_that_is_missing_or_ambiguous_is_an_error(notes):
    write(notes, {"Kitchen/locks.md": "Bagels."})
    with pytest.raises(ArchiverError, match="whole path"):
        Archiver(notes).related("locks")
    with pytest.raises(ArchiverError, match="no note"):
        Archiver(notes).related("keys.md")


def test_the_commands_print_results(notes, cli):
    assert json.loads(cli("search", notes, "--json", "--limit=1", "--", "-feed", "starter").stdout)["results"] == [
        {"path": "Kitchen/loaf.md", "title": "Rye loaf", "passage": "Feed the starter overnight.", "line": 6}
    ]
    assert cli("related", notes, notes / "Workshop/locks.md").stdout.startswith("Workshop/build.md:")
    assert "No note" in cli("search", notes, "zeppelin").stderr
