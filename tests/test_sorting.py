import os
import random
import shutil
import socket

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from note_archiver import cache
from note_archiver.archiver import Archiver
from note_archiver.events import Progress
from note_archiver.notes.names import name_problem
from note_archiver.notes.note import Note, Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.text import decode
from note_archiver.plan.model import Entry, Scope
from note_archiver.reasons.encoder import EncoderFault
from note_archiver.reasons.sorting import Placed
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting import tuning
from note_archiver.sorting.naming.namer import Namer
from note_archiver.sorting.naming.renaming import renamed
from note_archiver.sorting.text.nouns import nouns
from note_archiver.sorting.text.passages import quotable
from note_archiver.sorting.text.phrases import phrases
from note_archiver.sorting.text.profile import Profile, profile
from note_archiver.sorting.text.subjects import subjects
from note_archiver.sorting.text.words import language_of
from note_archiver.sorting.topics.pairwise import cluster_pairwise
from note_archiver.sorting.vectors import collection
from note_archiver.sorting.vectors.encoder import Encoder, NoEncoder
from note_archiver.state import cache_dir
from tests.folders import WORDS, about, entries, fresh_root, planned, write

TOPICS = [
    {"a1.md", "Untitled 3.md", "scratch.org", "tmp.txt", "技术-01.md"},
    {"b2_tmp.md", "notes(2).md", "asdf.md", "x.md", "x copy.md", "New Text Document.txt"},
    {"draft.md", "Untitled.md", "stuff.md", "final_v2.md", "zz.md"},
    {"未命名.md", "111.md", "临时.md", "草稿2.md", "c3.md"},
    {"新建文本文档.txt", "未命名 2.md", "随手记.md", "aaa.md", "222.md"},
    {"杂.md", "备份1.md", "d4.md", "待整理.md", "qq.md"},
]


def groups(found):
    grouped = {}
    for path, entry in found.items():
        if entry.ticked:
            grouped.setdefault(entry.folder.split("/")[0], set()).add(path)
    return grouped


def pile(topics, each):
    return {f"{topic[:2]}{n}.md": about(topic, n) for topic in topics for n in range(each)}


def test_the_samples_sort_by_content_into_folders_named_in_their_language(samples):
    plan = planned(samples).plan
    found = groups(plan.entries)
    assert sorted(map(sorted, found.values())) == sorted(map(sorted, TOPICS))
    assert {"Photography", "Travel", "烹饪"} <= found.keys()
    assert plan.duplicates == [["x copy.md", "x.md"]]
    assert all(
        entry.quote in decode((samples / path).read_bytes()) for path, entry in plan.entries.items() if entry.folder
    )


def test_the_plan_is_the_same_with_a_warm_a_cold_or_a_corrupt_cache(samples):
    first = planned(samples).text
    assert planned(samples).text == first
    files = [file for file in cache_dir().rglob("*") if file.is_file()]
    for file in files:
        file.write_bytes(b"not a database" * 100)
    assert planned(samples).text == first
    assert all(file.read_bytes().startswith(b"SQLite") for file in files)


@pytest.mark.parametrize(("topics", "each"), [(2, 3), (3, 4), (5, 12)])
def test_the_number_of_folders_is_found(root, topics, each):
    write(root, pile(list(WORDS)[:topics], each))
    assert sorted(map(len, groups(entries(root)).values())) == [each] * topics


def test_a_pile_too_large_for_one_graph_sorts_alike(root, monkeypatch):
    monkeypatch.setattr(tuning, "SAMPLE_NOTES", 50)
    write(root, pile(WORDS, 30))
    assert sorted(map(len, groups(entries(root)).values())) == [30] * 5


def test_a_few_notes_get_no_folder_each(root):
    write(root, pile(["Garden", "Music", "Money"], 1))
    assert {(entry.folder, entry.reason) for entry in entries(root).values()} == {(None, Placed.TOO_FEW())}


def test_notes_that_share_a_template_sort_by_what_differs(root):
    template = (
        "## Summary\n{}\n## Open questions\nNone recorded so far.\n## Sources\nCollected from reading and talks.\n"
    )
    write(root, {path: template.format(words) for path, words in pile(["Garden", "Music", "Stars"], 5).items()})
    assert sorted(map(len, groups(entries(root)).values())) == [5, 5, 5]


def test_near_duplicates_are_reported(root):
    long = " ".join(WORDS.values())
    write(root, pile(["Garden", "Music"], 3) | {"one.md": long, "two.md": long + " and a postscript"})
    assert planned(root).plan.near_duplicates == [["one.md", "two.md"]]


def test_rename_titles_only_the_notes_whose_name_says_nothing(root):
    titled = {"a1.md": "# Pruning: when?\n" + about("Garden", 9), "Roses.md": "# Other\n" + about("Garden", 8)}
    write(root, pile(["Garden", "Music"], 4) | titled)
    assert not any(entry.rename for entry in entries(root).values())
    found = entries(root, rename=True)
    assert (found["a1.md"].rename, found["Roses.md"].rename) == ("Pruning when.md", None)


@settings(max_examples=25)
@given(
    st.lists(
        st.text(max_size=60) | st.sampled_from(["# 笔记\n会议", "---\ntags: [a/b, con]\n---\nx", "..."]), max_size=9
    )
)
def test_any_notes_get_a_plan_that_passes_the_check(tmp_path_factory, texts):
    root = fresh_root(tmp_path_factory)
    write(root, {f"{n}.md": words for n, words in enumerate(texts)})
    found = entries(root)
    assert len(found) == len(texts)
    assert not any(name_problem(part) for entry in found.values() for part in (entry.folder or "A").split("/"))


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("The meeting is on Monday", "en"),
        ("用 Docker 部署服务的笔记", "zh"),
        ("這個問題還沒有解決", "zh-Hant"),
        ("今日は会議があります", "ja"),
        ("오늘 회의 내용 정리", "ko"),
        ("Das ist nicht die Lösung und der Weg", "de"),
        ("Сегодня было собрание", "ru"),
    ],
)
def test_languages_are_told_apart(words, language):
    assert language_of(words) == language


def test_with_no_hub_the_plan_is_made_from_words_and_says_so(samples, cli, monkeypatch, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", "some/encoder")
        written = cli("plan", samples, "--dry-run").stdout
    assert "The English encoder could not be downloaded" in written
    assert "## Photography" in written


def test_the_real_encoder_joins_notes_that_share_no_word_and_is_cached_by_content(root, monkeypatch):
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", Settings.encoder)
    animals = ["The spaniel barked.", "Our terrier chews bones.", "A poodle needs grooming.", "Beagles love walks."]
    weather = ["Thunder rolled overhead.", "Heavy drizzle all afternoon.", "A blizzard is forecast.", "Hail and gales."]
    write(root, {f"{n}.md": words for n, words in enumerate(animals + weather)})
    plan = planned(root).plan
    if plan.remarks:
        pytest.skip(str(plan.remarks[0]))
    folders = [entry.folder for entry in plan.entries.values()]
    assert len(set(folders[:4])) == len(set(folders[4:])) == 1
    assert folders[0] != folders[4]

    shutil.move(root / "0.md", root / "9.md")
    os.utime(root / "1.md", (random.random(), 0))
    events = []
    Archiver(root, events.append).plan(Scope(), lambda question: True)
    assert not [event for event in events if isinstance(event, Progress) and event.stage == Stage.ENCODING()]


def test_an_everyday_noun_names_a_folder(root):
    tasks = ("Clean the", "Move the", "Refill the", "Heat the", "Light the")
    fish = {f"f{n}.md": f"{task} aquarium. The aquarium has guppies and gravel." for n, task in enumerate(tasks)}
    write(root, pile(["Music", "Money"], 5) | fish)
    assert groups(entries(root))["Aquariums"] == fish.keys()


def test_traditional_chinese_gets_traditional_names(root):
    topics = {
        "攝影": "這個鏡頭的光圈與快門 對焦時注意構圖 曝光補償與感光度 這台相機的焦距 景深與白平衡",
        "資料庫": "這個資料庫的索引 查詢優化與事務 主鍵與外鍵的設計 隔離級別與死鎖 這條 SQL 會回滾",
    }
    draw = random.Random(0)
    notes = {f"{name}{n}": "，".join(draw.sample(words.split(), 4)) for name, words in topics.items() for n in range(4)}
    write(root, {f"{n}.md": words for n, words in enumerate(notes.values())})
    assert [entry.folder for entry in entries(root).values()] == ["攝影"] * 4 + ["資料庫"] * 4


def test_a_noun_joins_notes_across_languages(root):
    english = ["Invoice from the plumber", "Unpaid invoice", "Passport photo", "Passport expiry"]
    chinese = ["这张发票还没开", "发票抬头写错了", "护照快过期了", "护照放在抽屉里"]
    write(root, {f"{n}.md": words for n, words in enumerate(english + chinese)})
    found = groups(entries(root)).values()
    assert sorted(map(sorted, found)) == [["0.md", "1.md", "4.md", "5.md"], ["2.md", "3.md", "6.md", "7.md"]]


def test_every_word_of_the_vocabulary_is_a_legal_name():
    names = [name for noun in nouns().values() for name in noun]
    assert not [name for name in names + [n for s in subjects() for n in s.names.values()] if name_problem(name)]
    assert "" not in nouns()


@given(st.lists(st.integers(3, 6), min_size=2, max_size=4), st.integers(0, 99))
def test_clear_groups_in_a_handful_are_never_mixed(sizes, seed):
    draw = np.random.default_rng(seed)
    truth = draw.permutation(np.repeat(np.arange(len(sizes)), sizes))
    noise = draw.normal(0, 0.02, (len(truth),) * 2)
    found = cluster_pairwise((truth[:, None] == truth) + noise + noise.T, 2)
    assert len(set(zip(found, truth, strict=True))) == len(set(found)) <= len(sizes) + 1  # names rejoin a split one


def test_in_a_large_pile_the_encoder_reads_only_some_notes(root, monkeypatch):
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", Settings.encoder)
    monkeypatch.setattr(tuning, "ENCODED_NOTES", 40)
    write(root, pile(WORDS, 20))
    events = []
    plan = Archiver(root, events.append).plan(Scope(), lambda question: True).plan
    if plan.remarks:
        pytest.skip(str(plan.remarks[0]))
    assert 40 in {event.total for event in events if event.stage == Stage.ENCODING()}
    assert sorted(map(len, groups(plan.entries).values())) == [20] * 5


def test_a_cache_from_another_version_is_removed(root):
    (cache_dir() / "notes-0.sqlite").write_bytes(b"old")
    cache.record("something")
    assert [file.name for file in cache_dir().iterdir()] == [f"notes-{cache.VERSION}.sqlite"]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Dentist at 7:20 with Dr. Patel. Ask about a night guard.", "Dentist at 7.20 with Dr. Patel.md"),
        ("Oslo in May. The flight leaves early and the hotel is booked.", "Oslo in May.md"),
        ("milk\neggs\nbread\nsoap\n", "milk, eggs, bread.md"),
        ("Standup\n- release blocked\n- demo", "Standup.md"),
        ("家长会：老师说要多练口算。", "家长会.md"),
        ("password: hunter2hunter2", None),
    ],
)
def test_an_untitled_note_is_named_by_its_opening(words, name):
    note = Note("a1.md", words, "")
    assert renamed(Entry(note.path, title=Profile(profile(note)).wording.title), note).rename == name


@pytest.mark.parametrize(
    ("words", "quote"),
    [
        ("---\ntags: [invoice]\n---\nroof", "roof"),
        ("---\ncategories:\n  - Places\n---\n![[Map.base#Type]]", "Places"),
        ("```sh\nls -la\n```", "ls -la"),
        ("![[Map.base]]", "![[Map.base]]"),
    ],
)
def test_a_note_with_no_prose_is_quoted_by_its_most_telling_line(words, quote):
    assert quotable(words)[0] == quote


def test_a_section_under_front_matter_is_no_title():
    assert Profile(profile(Note("Kyoto.md", "---\ntype: city\n---\n## Trips\n", ""))).wording.title == ""


def test_an_encoder_folder_that_is_missing_is_called_that(samples, monkeypatch, tmp_path):
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", str(tmp_path / "nope"))
    assert "a folder that does not exist" in str(planned(samples).plan.remarks[0])


def test_a_japanese_name_ends_before_its_particle():
    assert {text for text, _ in phrases(["バックアップの設定をする"], [], [], "ja").values()} >= {"バックアップ"}


def test_jottings_are_sorted_by_what_they_mean_and_not_by_chance_words(root):
    jottings = {
        "Health": ["dentist", "ibuprofen headache", "prescription pharmacy", "doctor fever", "clinic vaccine"],
        "Travel": ["flight hotel", "passport visa", "hostel airport", "itinerary luggage", "layover boarding"],
        "Cars": ["tires brakes", "mechanic windshield", "odometer sedan", "dealership mileage", "coolant tires"],
    }
    chance = ["zebra", "quartz", "walrus", "fjord", "nymph"]
    write(
        root, {f"{k[:2]}{n}.md": f"{words} {chance[n]}" for k, each in jottings.items() for n, words in enumerate(each)}
    )
    assert groups(entries(root)) == {k: {f"{k[:2]}{n}.md" for n in range(5)} for k in jottings}


@pytest.mark.parametrize(
    "words",
    [
        "---\ntags: [home]\n---\n## Password\nXk29fjq7Lm\n\nThe router is in the hall.",
        "Xk29fjq7Lm\n\npassword for the router",
    ],
)
def test_a_password_on_the_first_line_is_no_title_and_no_name(root, words):
    write(root, pile(["Garden", "Music"], 4) | {"a1.md": f"{words}\n{about('Garden', 9)}"})
    result = planned(root, rename=True)
    assert "Xk29" not in result.text + repr(result.plan.entries)


def test_english_folder_names_do_not_call_for_the_multilingual_encoder(root, monkeypatch, tmp_path):
    monkeypatch.setenv("NOTE_ARCHIVER_MULTILINGUAL_ENCODER", str(tmp_path / "nope"))
    write(root, {"Cooking/": "", "Travel/": "", "Health/": "", "Music/a.md": about("Music", 0), "b.md": "A chord."})
    assert planned(root).plan.remarks == []


def test_cached_vectors_outlive_their_encoder(root, monkeypatch):
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", Settings.encoder)
    write(root, pile(["Garden", "Music"], 4))
    if remarks := planned(root).plan.remarks:
        pytest.skip(str(remarks[0]))

    def gone(self):
        raise NoEncoder(EncoderFault.NOT_DOWNLOADED())

    monkeypatch.setattr(Encoder, "_model", property(gone))
    studied = collection.Collection(
        list(Reader(Sandbox(root)).read(pile(["Garden", "Music"], 4)).notes.values()), Settings(), print
    )
    assert len(studied.vectors_of([Note("n.md", "A new chord.", "")])) == 1
    assert Namer(studied, np.arange(8)).names(np.arange(2, 6))
