"""Sites and notebooks whose program finds each page by its path, so that moving a page breaks them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from note_archiver.notes.names import base, folded, parent
from note_archiver.notes.outside import folders_above, is_home, peek
from note_archiver.notes.scan import Listing


@dataclass(frozen=True)
class SiteKind:
    """Lists of names are separated by spaces."""

    app: str
    marks: str  # one of these lies at the top of such a site
    pages: str = ""  # the folders where it looks for pages by default, if not everywhere
    # A mark with a common name needs one of these two to confirm it.
    beside: str = ""  # a file or folder beside the mark
    words: str = ""  # a pattern in the mark's text
    links_by_name: bool = False  # it expects a flat folder, but a move breaks no link


def _scripts(stem: str) -> str:
    return " ".join(f"{stem}.{extension}" for extension in ("js", "mjs", "cjs", "ts", "mts"))


KINDS = (
    SiteKind("Logseq", "logseq", "pages journals", beside="logseq/config.edn", links_by_name=True),
    SiteKind("Dendron", "dendron.yml"),
    SiteKind("Zim", "notebook.zim"),
    SiteKind("TiddlyWiki", "tiddlywiki.info", "tiddlers"),
    SiteKind("MkDocs", "mkdocs.yml mkdocs.yaml zensical.toml", "docs"),
    SiteKind(
        "Hexo", "_config.yml", "source", beside="source/_posts scaffolds", words="^(?:post_asset_folder|source_dir):"
    ),
    SiteKind("Jupyter Book", "_toc.yml myst.yml"),
    SiteKind(
        "Jekyll",
        "_config.yml _config.yaml",
        beside="_posts _layouts _includes _data _site Gemfile",
        words="^(?:(?:remote_)?theme|permalink|baseurl|plugins|collections|markdown):",
    ),
    SiteKind("Hugo", "hugo.toml hugo.yaml hugo.yml hugo.json .hugo_build.lock", "content"),
    SiteKind("Hugo", "config.toml config.yaml config.yml", "content", beside="archetypes layouts", words="^baseURL"),
    SiteKind("Hugo", "archetypes", "content", beside="config/_default"),
    SiteKind("Zola", "config.toml zola.toml", "content", words=r"^(?:compile_sass|build_search_index|\[markdown\])"),
    SiteKind("Docusaurus", _scripts("docusaurus.config"), "docs blog src versioned_docs i18n"),
    SiteKind("mdBook", "book.toml", "src"),
    SiteKind("GitBook", ".gitbook.yaml .gitbook"),
    SiteKind("GitBook", "book.json", beside="SUMMARY.md"),
    SiteKind("VitePress", ".vitepress"),
    SiteKind("VuePress", ".vuepress"),
    SiteKind("docsify", "_sidebar.md .nojekyll", beside="index.html"),
    SiteKind("Sphinx", "conf.py", beside="index.rst", words="sphinx|myst_parser|^(?:html_theme|master_doc|extensions)"),
    SiteKind("Quarto", "_quarto.yml _quarto.yaml"),
    SiteKind("Quartz", "quartz.config.ts quartz.config.yaml", "content"),
    SiteKind("Astro", _scripts("astro.config"), "src"),
    SiteKind("Eleventy", ".eleventy.js " + _scripts("eleventy.config")),
    SiteKind("Gatsby", _scripts("gatsby-config"), "content src"),
    SiteKind("Pelican", "pelicanconf.py", "content"),
    SiteKind("DocFX", "docfx.json"),
)
MARKS = {mark for kind in KINDS for mark in kind.marks.split()}


def find_sites(root: Path, listing: Listing) -> dict[str, SiteKind]:
    """Each site by its folder. A site that is the notes folder, or that takes its pages from it, is under ''."""
    sites = {}
    for path in (*listing.files, *listing.unopened, *listing.folders, *listing.hidden):
        if base(path) in MARKS and (kind := _site_at(root / parent(path))):
            sites[parent(path)] = kind
    for above in folders_above(root):
        if is_home(above):
            break
        kind = _site_at(above)
        if kind and _takes_pages_from(root.relative_to(above).parts[0], kind, above):
            sites.setdefault("", kind)
    return sites


def _site_at(folder: Path) -> SiteKind | None:
    for kind in KINDS:
        marks = _present(kind.marks, folder)
        if marks and _is_confirmed(kind, marks[0]):
            return kind
    return None


def _present(names: str, folder: Path) -> list[Path]:
    return [folder / name for name in names.split() if os.path.exists(os.path.join(folder, name))]


def _is_confirmed(kind: SiteKind, mark: Path) -> bool:
    if not kind.beside and not kind.words:
        return True
    if _present(kind.beside, mark.parent):
        return True
    return bool(kind.words and re.search(kind.words, peek(mark), re.MULTILINE | re.IGNORECASE))


def _takes_pages_from(name: str, kind: SiteKind, site: Path) -> bool:
    """Whether this subfolder of a site holds pages, by default or through a setting such as `docs_dir: name`."""
    if not kind.pages or folded(name) in kind.pages.split():
        return True
    setting = re.compile(
        rf"""
        (?:dir|src|path|source)["']?[ ]?[:=][ ]*+["']?   # the end of the key
        (?:\./?)?(?:{re.escape(folded(name))})?          # this folder, or the whole site
        (?<=[^ "':=])(?:["'/\s]|$)
        """,
        re.VERBOSE,
    )
    return any(setting.search(folded(peek(mark))) for mark in _present(kind.marks, site))
