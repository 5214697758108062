"""A second look at notes that are already filed. Only a clear improvement is ticked."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from note_archiver.notes.names import bare_name, base, lineage, parent, top_level
from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed
from note_archiver.sorting.engine import Engine
from note_archiver.sorting.filing.classifier import HIGHEST_BAR, Verdict
from note_archiver.sorting.quoting import with_quotes
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.text.words import terms

DUMP_NAME = re.compile(
    r"misc(?:ellaneous|ellany)?|others?|stuff|random|various|general|uncategori[sz]ed|untitled(?: folder)?|new folder"
    r"|te?mp|dump|imports?|imported|(?:old |my |all )?notes|sonstiges"
    r"|其[他它]|杂[项记物七]?|杂七杂八|临时|新建文件夹|未命名(?:文件夹)?|笔记"
)
MISFILED_ODDS = 2.5
MIN_DUMP = 12


def named_dumps(folders: list[str]) -> set[str]:
    """Folders whose name admits that they have no subject, and that hold no others."""
    return {folder for folder in folders if DUMP_NAME.fullmatch(bare_name(folder))} - set(map(parent, folders))


def mixed_dumps(engine: Engine) -> set[str]:
    """Folders of any name whose notes are, on the whole, no more like each other than like other folders' notes."""
    homes = engine.collection.homes[engine.filed]
    points, found = engine.collection.points.take(engine.filed), set()
    for folder, size in Counter(homes).items():
        if size >= MIN_DUMP and not parent(folder) and not subject_named(folder) and size < len(homes) / 2:
            sample = np.flatnonzero(homes == folder)[:100]
            neighbours = homes[points.take(sample).nearest(points, 6)[0][:, 1:]]
            others = Counter(home for home in neighbours.ravel() if folder not in lineage(home))
            if others.total() > 0.7 * neighbours.size and max(others.values()) < 0.5 * others.total():
                found.add(folder)
    return found


def review(engine: Engine, settled: set[str]) -> list[Entry]:
    """Entries for misfiled notes, and unticked ones for folders that could be merged."""
    if not engine.filer or not len(engine.filed):
        return []
    collection = engine.collection
    verdicts = engine.filer.judge(collection.points.take(engine.filed), engine.filed)
    paths = collection.paths[engine.filed].tolist()
    merges = _merges(paths, verdicts)
    found: dict[int, Entry] = {}
    for row, path, verdict in zip(engine.filed.tolist(), paths, verdicts, strict=True):
        home = parent(path)
        if path in settled:
            continue
        if home in merges:
            found[row] = Entry(path, merges[home], confidence=0.4, reason=Placed.MERGEABLE())
        elif top_level(verdict.folder) != top_level(home) and verdict.odds >= 1:
            is_clear = verdict.odds >= np.clip(engine.filer.bar, MISFILED_ODDS, HIGHEST_BAR).item()
            reason = Placed.MISFILED()
            found[row] = Entry(path, verdict.folder, is_clear, False, verdict.confidence, reason=reason, runner_up=home)
    rows = np.array(list(found), np.intp)
    if not len(rows):
        return []
    points = collection.points.take(rows)
    similar = engine.similar(points, [entry.folder or "" for entry in found.values()])
    entries = [replace(entry, similar=alike) for entry, alike in zip(found.values(), similar, strict=True)]
    return with_quotes(collection, engine.filed, entries, [collection.profiles[row] for row in rows], points)


def _merges(paths: list[str], verdicts: list[Verdict]) -> dict[str, str]:
    """Pairs of folders with one name in two spellings, or whose notes are mistaken for each other's."""
    sizes = Counter(map(parent, paths))
    mistaken = Counter((parent(path), verdict.folder) for path, verdict in zip(paths, verdicts, strict=True))
    merges: dict[str, str] = {}
    first: dict[tuple[str, object], str] = {}
    for folder, _ in sizes.most_common():
        meaning = subject_named(folder) or tuple(terms(base(folder))) or folder
        twin = first.setdefault((parent(folder), (meaning, *re.findall(r"\d+", base(folder)))), folder)
        if twin != folder:
            merges[folder] = twin
    for (small, large), count in mistaken.most_common():
        both_ways = count >= 0.3 * sizes[small] and mistaken[large, small] >= 0.2 * sizes[large] > 0
        if both_ways and count > 1 and (sizes[small], small) < (sizes[large], large) and parent(small) == parent(large):
            merges.setdefault(small, large)
    return {small: large for small, large in merges.items() if large not in merges}
