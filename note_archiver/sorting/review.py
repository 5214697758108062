"""A second look at notes that are already filed. Only a clear improvement is ticked."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from note_archiver.notes.names import bare_name, base, lineage, parent, top_level
from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed
from note_archiver.sorting import tuning
from note_archiver.sorting.engine import Engine
from note_archiver.sorting.filing.choices import confidence
from note_archiver.sorting.quoting import with_quotes
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.text.words import terms
from note_archiver.sorting.vectors.arrays import even_sample

DUMP_NAME = re.compile(
    r"""
    misc(?:ellaneous|ellany)? | others? | stuff | random | various | general | uncategori[sz]ed | sonstiges
    | untitled(?:\ folder)? | new\ folder | te?mp | dump | imports? | imported | (?:old\ |my\ |all\ )?notes
    | 其[他它] | 杂[项记物七]? | 杂七杂八 | 临时 | 新建文件夹 | 未命名(?:文件夹)? | 笔记
    """,
    re.VERBOSE,
)


def named_dumps(folders: list[str]) -> set[str]:
    """Folders whose name admits that they have no subject, and that hold no others."""
    named = {folder for folder in folders if DUMP_NAME.fullmatch(bare_name(folder))}
    return named - set(map(parent, folders))


def mixed_dumps(engine: Engine) -> set[str]:
    """Folders of any name whose notes are nearest to those of several other folders."""
    folders = engine.collection.folders[engine.filed]
    vectors = engine.collection.vectors.take(engine.filed)
    found = set()
    for folder, size in Counter(folders).items():
        if parent(folder) or subject_named(folder) or not tuning.MIN_DUMP <= size < len(folders) / 2:
            continue
        sample = even_sample(np.flatnonzero(folders == folder), tuning.GROUP_SAMPLE)
        nearest, _ = vectors.take(sample).nearest(vectors, tuning.NEAR_NOTES + 1)
        nearby = folders[nearest[:, 1:]].ravel()
        elsewhere = Counter(other for other in nearby if folder not in lineage(other))
        is_scattered = elsewhere.total() > tuning.DUMP_SCATTER * len(nearby)
        if is_scattered and max(elsewhere.values()) < elsewhere.total() / 2:
            found.add(folder)
    return found


def review(engine: Engine, settled: set[str]) -> list[Entry]:
    """Entries for misfiled notes, and unticked ones for folders that could be merged."""
    if not engine.filer or not len(engine.filed):
        return []
    collection = engine.collection
    predictions = engine.filer.left_out(engine.filed)
    paths = collection.paths[engine.filed].tolist()
    merges = _merges(paths, predictions.folders.tolist())
    threshold = np.clip(engine.filer.calibration.threshold, tuning.MISFILED_THRESHOLD, tuning.HIGHEST_THRESHOLD)

    found: dict[int, Entry] = {}
    for place, (row, path) in enumerate(zip(engine.filed.tolist(), paths, strict=True)):
        better = predictions.folders[place]
        log_odds = predictions.log_odds[place]
        folder = parent(path)
        if path in settled:
            continue
        if folder in merges:
            found[row] = Entry(path, merges[folder], reason=Placed.MERGEABLE())
        elif top_level(better) != top_level(folder) and log_odds >= 1:
            found[row] = Entry(
                path,
                better,
                ticked=bool(log_odds >= threshold),
                confidence=float(confidence(log_odds)),
                reason=Placed.MISFILED(),
                runner_up=folder,
            )
    if not found:
        return []
    rows = np.array(list(found))
    similar = engine.filer.similar(collection.vectors.take(rows), [entry.folder or "" for entry in found.values()])
    entries = [replace(entry, similar=alike) for entry, alike in zip(found.values(), similar, strict=True)]
    members = {folder: engine.filer.notes_in(folder or "").tolist() for folder in {entry.folder for entry in entries}}
    return with_quotes(collection, entries, rows, members)


def _merges(paths: list[str], predictions: list[str]) -> dict[str, str]:
    """From each folder that could be merged to the larger one beside it."""
    sizes = Counter(map(parent, paths))
    merges = _confused(paths, predictions, sizes) | _synonymous(sizes)
    return {small: large for small, large in merges.items() if large not in merges}


def _synonymous(sizes: Counter[str]) -> dict[str, str]:
    """Folders with one name in two spellings."""
    merges = {}
    largest: dict[object, str] = {}
    for folder, _ in sizes.most_common():
        meaning = subject_named(folder) or tuple(terms(base(folder))) or folder
        numbers = tuple(re.findall(r"\d+", base(folder)))
        twin = largest.setdefault((parent(folder), meaning, numbers), folder)
        if twin != folder:
            merges[folder] = twin
    return merges


def _confused(paths: list[str], predictions: list[str], sizes: Counter[str]) -> dict[str, str]:
    """Folders whose notes are often taken for each other's."""
    pairs = zip(paths, predictions, strict=True)
    mistakes = Counter((parent(path), prediction) for path, prediction in pairs)
    merges: dict[str, str] = {}
    for (small, large), count in mistakes.most_common():
        if count < 2 or parent(small) != parent(large) or (sizes[small], small) >= (sizes[large], large):
            continue
        share = min(count / sizes[small], mistakes[large, small] / sizes[large])
        if share >= tuning.MERGE_CONFUSION:
            merges.setdefault(small, large)
    return merges
