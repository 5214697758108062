"""What the engine has learnt, as a ZIP file of arrays with a JSON outline. Loading one can run no code."""

import json
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from scipy import sparse

from note_archiver.reasons import Reason

OUTLINE = "outline"


def save(file: Path, value: object) -> None:
    """`value` is made of arrays, JSON values, and plain objects of those. A failure only costs time later."""
    draft = file.with_name(f"{file.name}.{os.urandom(4).hex()}")
    try:
        with suppress(OSError):
            delete(file)
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as stream, ZipFile(stream, "w") as arrays:
                arrays.writestr(OUTLINE, json.dumps(_outline(value, arrays)))
            draft.replace(file)
    finally:
        with suppress(OSError):
            draft.unlink()


def load(file: Path, classes: Iterable[type]) -> Any:
    """Objects may only be of these `classes`. None if the file is missing, or fails its checksums."""
    faults = (OSError, EOFError, ValueError, LookupError, RuntimeError, BadZipFile, zlib.error)
    with suppress(*faults), ZipFile(file) as arrays:
        return _built(json.loads(arrays.read(OUTLINE)), arrays, {known.__name__: known for known in classes})
    return None


def delete(file: Path) -> None:
    """With any draft that a killed process left."""
    for found in file.parent.glob(f"{file.name}*"):
        with suppress(OSError):
            found.unlink()


def _outline(value: Any, arrays: ZipFile) -> Any:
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
            name = str(len(arrays.namelist()))
            arrays.writestr(name, value.tobytes())
            return ["array", *each([name, value.dtype.str, value.shape])]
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


def _built(outline: Any, arrays: ZipFile, classes: dict[str, type]) -> Any:
    if not isinstance(outline, list):
        return outline
    kind = outline[0]
    parts = [_built(part, arrays, classes) for part in outline[1:]]
    match kind:
        case "objects":
            return np.array(parts, np.object_)
        case "array":
            name, dtype, shape = parts
            return np.frombuffer(arrays.read(name), dtype).reshape(shape)  # read-only, which spares a copy
        case "sparse":
            return sparse.csr_matrix(*parts, copy=True)  # SciPy may sort it in place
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
