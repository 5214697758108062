"""What the engine has learnt, as a file of arrays with a JSON outline. Loading one can run no code."""

import json
import os
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from note_archiver.reasons import Reason
from note_archiver.sorting.vectors.arrays import Matrix

OUTLINE = "outline"


def save(file: Path, value: object) -> None:
    """`value` is made of arrays, JSON values, and plain objects of those. A failure only costs time later."""
    arrays: dict[str, Any] = {}
    outline = json.dumps(_outline(value, arrays))
    arrays[OUTLINE] = np.frombuffer(outline.encode(), np.uint8)
    draft = file.with_name(f"{file.name}.{os.urandom(4).hex()}")
    try:
        with suppress(OSError):
            delete(file)
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as stream:
                np.savez(stream, **arrays)
            draft.replace(file)
    finally:
        with suppress(OSError):
            draft.unlink()


def load(file: Path, classes: Iterable[type]) -> Any:
    """Objects may only be of these `classes`. None if the file is missing, or fails its checksums."""
    faults = (OSError, EOFError, ValueError, LookupError, RuntimeError, zipfile.BadZipFile)
    with suppress(*faults), open(file, "rb") as stream, np.load(stream, allow_pickle=False) as arrays:
        return _built(json.loads(arrays[OUTLINE].tobytes()), arrays, {known.__name__: known for known in classes})
    return None


def delete(file: Path) -> None:
    """With any draft that a killed process left."""
    for found in file.parent.glob(f"{file.name}*"):
        with suppress(OSError):
            found.unlink()


def _outline(value: Any, arrays: dict[str, Matrix]) -> Any:
    """A JSON scalar, or a list that starts with the value's kind."""

    def each(values: Iterable[Any]) -> list[Any]:
        return [_outline(inner, arrays) for inner in values]

    match value:
        case np.generic():
            return value.item()
        case None | str() | int() | float():
            return value
        case np.ndarray() if value.dtype == np.object_:
            return ["objects", *each(value)]
        case np.ndarray():
            name = str(len(arrays))
            arrays[name] = value
            return ["array", name]
        case sparse.csr_matrix():
            return ["sparse", *each([(value.data, value.indices, value.indptr), value.shape])]
        case Reason():
            return ["reason", json.dumps(value.stored())]
        case list():
            return ["list", *each(value)]
        case tuple():
            return ["tuple", *each(value)]
        case dict():
            return ["dict", *each(value.items())]
        case _:
            return [type(value).__name__, *each(vars(value).items())]


def _built(outline: Any, arrays: Any, classes: dict[str, type]) -> Any:
    if not isinstance(outline, list):
        return outline
    kind = outline[0]
    parts = [_built(part, arrays, classes) for part in outline[1:]]
    match kind:
        case "objects":
            return np.array(parts, np.object_)
        case "array":
            return arrays[parts[0]]
        case "sparse":
            return sparse.csr_matrix(*parts)
        case "reason":
            return Reason.restored(json.loads(parts[0]))
        case "list":
            return parts
        case "tuple":
            return tuple(parts)
        case "dict":
            return dict(parts)
        case _:
            value: object = object.__new__(classes[kind])
            vars(value).update(parts)
            return value
