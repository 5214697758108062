"""Sites, and repositories that the notes folder is only a part of."""

from pathlib import Path

import pytest

from note_archiver.errors import ArchiverError
from note_archiver.reasons.files import Outside, Owned
from tests.folders import apply, files, posix_only, write
from tests.test_staying import surveyed

SITES = [  # the app, its marks, and where its pages are
    ("Zim", {"notebook.zim": ""}, "Home"),
    ("Dendron", {"dendron.yml": ""}, "vaults/main"),
    ("MkDocs", {"mkdocs.yml": "site_name: Mine"}, "docs"),
    ("MkDocs", {"mkdocs.yaml": "docs_dir: './wiki'\n"}, "wiki"),
    ("Jekyll", {"_config.yml": "title: Mine"}, "_posts"),
    ("Jekyll", {"_config.yml": "permalink: pretty"}, "essays"),
    ("Hexo", {"_config.yml": "title: Mine"}, "source/_posts"),
    ("Hugo", {"hugo.toml": ""}, "content/posts"),
    ("Hugo", {"config.toml": 'baseURL = "/"'}, "content"),
    ("Docusaurus", {"docusaurus.config.ts": ""}, "docs"),
    ("mdBook", {"book.toml": ""}, "src"),
    ("VitePress", {".vitepress/config.mts": ""}, "guide"),
    ("Sphinx", {"conf.py": 'extensions = ["myst_parser"]'}, "guide"),
]


@pytest.mark.parametrize(("app", "marks", "pages"), SITES)
@pytest.mark.parametrize("chosen", ["the site", "its pages"])
def test_a_site_is_not_sorted_and_its_links_are_unknown(root, app, marks, pages, chosen):
    write(root, marks | {f"{pages}/a.md": "x", f"{pages}/Part/b.md": "x"})
    folder, inside = (root, f"{pages}/") if chosen == "the site" else (root / pages, "")
    found = surveyed(folder, ["c.md"])
    assert (found.loose, found.filed, found.folders) == ([], [], [])
    assert found.staying["c.md"] == Owned.SITE(app=app)
    move = {f"{inside}a.md": f"{inside}Part/a.md"}
    with pytest.raises(ArchiverError, match=app):
        apply(folder, move)
    apply(folder, move, accept_unknown=True)
    assert f"{pages}/Part/a.md" in files(root)


@pytest.mark.parametrize(("app", "marks", "pages"), SITES)
def test_a_site_in_a_subfolder_blocks_only_its_own_pages(root, app, marks, pages):
    write(root / "Blog", marks | {f"{pages}/a.md": "x"})
    found = surveyed(root, ["Work/b.md", "c.md"])
    assert (found.loose, found.filed, found.folders) == (["c.md"], ["Work/b.md"], ["Work"])
    assert len(apply(root, {"c.md": "Work/c.md"}).moves) == 1
    with pytest.raises(ArchiverError, match=app):
        apply(root, {f"Blog/{pages}/a.md": "Work/a.md"})


@pytest.mark.parametrize(
    "around",
    [
        {"_config.yml": "colour: green"},
        {"conf.py": "DEBUG = True", "config.toml": "port = 80"},
        {".git/": "", "README.md": "[a](a.md)"},
        {"../mkdocs.yml": "site_name: My notes\ndocs_dir: docs\n", "../docs/index.md": ""},
        {"../.git/": "", "../README.md": "Try `notes/a.md`, or see [these](notes/) and [b](notes/b.md)."},
        {"../.git/": "", "../.gitignore": "build/", "../build/index.html": '<a href="../notes/a.md">a</a>'},
        {"../README.md": "[a](notes/a.md)"},
    ],
)
def test_ordinary_surroundings_need_no_flag(root, around):
    assert "a.md" in surveyed(root, around | {"a.md": "x", "b.md": "x"}).loose
    assert len(apply(root, {"a.md": "Work/a.md"}).moves) == 1


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("README.md", "[guide](notes/Set%20up.md#first)"),
        ("README.md", "![plan](./notes/wiring.png)"),
        ("README.md", "[guide](https://git.example/me/kit/blob/main/notes/Set%20up.md)"),
        ("src/deep/HACKING.md", "[guide](<../../notes/set up.md>)"),
        (".github/SUPPORT.md", "[guide](/notes/Set%20up.md)"),
        ("pyproject.toml", 'readme = "notes/Set up.md"'),
    ],
)
def test_a_link_from_the_rest_of_a_repository_is_not_broken_silently(root, file, words):
    write(root.parent, {".git/": "", file: words})
    write(root, {"Set up.md": "![](wiring.png)", "wiring.png": ""})
    with pytest.raises(ArchiverError, match="unknown"):
        apply(root, {"Set up.md": "Kit/Set up.md"})
    assert apply(root, accept_unknown=True).unknown == {str(root.parent / file): Outside.REST_OF_REPOSITORY()}


@posix_only
def test_a_symlink_from_the_rest_of_a_repository_counts_too(root):
    write(root, {"../.git/": "", "a.md": "x"})
    (root.parent / "README.md").symlink_to("notes/a.md")
    with pytest.raises(ArchiverError, match="README"):
        apply(root, {"a.md": "Work/a.md"})


def test_a_home_directory_is_not_searched_because_its_dotfiles_are_in_git(root, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: root.parent)
    write(root.parent, {".git/": "", "Desktop/b.md": "[a](../notes/a.md)", "notes/a.md": "x"})
    assert len(apply(root, {"a.md": "Work/a.md"}).moves) == 1
