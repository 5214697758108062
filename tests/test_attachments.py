"""What goes along with a note, and what does not."""

import json

import pytest

from tests.folders import PLAN, apply, files, snapshot, text, undo, write


def after_moving(root, contents, moves, **options):
    """The visible files after the moves, which must undo exactly."""
    write(root, contents)
    before = snapshot(root)
    apply(root, moves, **options)
    found = {path for path in files(root) - {PLAN} if not path.startswith(".")}
    if not options:
        undo(root)
        assert {path: data for path, data in snapshot(root).items() if path != PLAN} == before
    return found


def test_a_keep_note_takes_its_data_and_its_pictures(root):
    data = json.dumps({"attachments": [{"filePath": "1a.jpeg"}, {"filePath": "2b.3gp"}, {"filePath": "../x"}, 7]})
    export = {"Stew.html": '<img src="3c.png">', "Stew.json": data, "1a.jpg": "", "2b.3gp": "", "3c.png": ""}
    found = after_moving(root, export | {"Tea.json": "{}"}, {"Stew.html": "Food/Goulash.html"})
    assert found == {"Food/Goulash.html", "Food/Goulash.json", "Food/1a.jpg", "Food/2b.3gp", "Food/3c.png", "Tea.json"}


def test_a_sidecar_follows_its_note_even_when_that_is_only_renamed(root):
    found = after_moving(root, {"a.org": "x", "a.org_archive": "y", "A.org.meta": "z"}, {"a.org": "b.org"})
    assert found == {"b.org", "b.org_archive", "b.org.meta"}


@pytest.mark.parametrize("words", ["{% asset_img ridge.png %}", "![](ridge.png)", "![](hike/ridge.png)", "No picture"])
def test_a_post_takes_the_folder_of_its_name(root, words):
    found = after_moving(root, {"hike.md": words, "hike/ridge.png": ""}, {"hike.md": "Out/hike.md"})
    assert found == {"Out/hike.md", "Out/hike/ridge.png"}


def test_a_hexo_post_can_be_moved_and_renamed_by_a_typed_plan(root):
    posts = root / "source/_posts"
    write(root, {"_config.yml": "post_asset_folder: true", "source/_posts/": ""})
    post = {"hike.md": "![](hike/ridge.png)", "hike/ridge.png": ""}
    found = after_moving(posts, post, {"hike.md": "Out/alps.md"}, accept_unknown=True)
    assert found == {"Out/alps.md", "Out/alps/ridge.png"}
    assert text(posts, "Out/alps.md") == "![](alps/ridge.png)"


@pytest.mark.parametrize(
    ("note", "others"),
    [
        ("rust.md", {"rust/traits.md": "x", "rust/crab.png": ""}),
        ("images.md", {"images/p.png": ""}),
        ("Receipts.md", {"Receipts/May.pdf": "", "Receipts/June.pdf": "", "Receipts/sums.xlsx": ""}),
        ("Inbox.md", {"Inbox/scan.png": ""}),
        ("Photos.md", {f"Photos/{n}.jpg": "" for n in range(30)}),
        ("maps.md", {"maps/coast.png": "", "b.md": "![](maps/coast.png)"}),
        ("package.md", {"package.json": "{}"}),
        ("Stew.md", {"Stew.html": "x", "Stew.json": "{}"}),
    ],
)
def test_a_mere_namesake_stays(root, note, others):
    assert after_moving(root, {note: "![](p.png)"} | others, {note: f"Out/{note}"}) == {f"Out/{note}", *others}


@pytest.mark.parametrize(
    "rules",
    [
        {".noteignore": "WAGES.xlsx\na.assets/slip.png\n*.json"},
        {".note-archiver.toml": 'ignore = ["*.xlsx", "a.assets/", "a.json"]'},
        {".git/": "", ".gitignore": "/wages.xlsx\n/a.assets\n/*.json"},
    ],
)
def test_an_ignored_attachment_stays_and_is_still_linked(root, rules):
    staying = dict.fromkeys(["wages.xlsx", "a.assets/slip.png", "a.json"], "")
    write(root, rules | staying | {"a.md": "[w](wages.xlsx) ![](a.assets/slip.png) ![](p.png)", "p.png": ""})
    apply(root, {"a.md": "Out/a.md"})
    assert {*staying, "Out/p.png"} <= files(root)
    assert text(root, "Out/a.md") == "[w](../wages.xlsx) ![](../a.assets/slip.png) ![](p.png)"
