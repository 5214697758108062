"""A small ONNX sentence encoder, from the Hugging Face cache or a local folder."""

import io
import os
import platform
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from note_archiver import cache
from note_archiver.errors import Cancelled, Explained
from note_archiver.events import Progress, Report, counted, silent
from note_archiver.notes.note import digest_of
from note_archiver.reasons.encoder import EncoderFault
from note_archiver.reasons.stages import Stage

FEW = 7  # texts, which take no time to speak of
RETRY_AFTER = 3600
IS_ARM = platform.machine().lower() in ("arm64", "aarch64")
MODEL_FILES = (
    "onnx/model_quantized.onnx",
    "onnx/model_qint8_arm64.onnx" if IS_ARM else "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model.onnx",
)


class NoEncoder(Explained):
    pass


class Encoder:
    def __init__(self, name: str, tokens: int, report: Report) -> None:
        self.name, self._tokens, self._report = name, tokens, report

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A vector for each text. The model loads only for texts that the cache has not seen."""
        keys = [f"{self.name} {self._tokens} {digest_of(text)}" for text in texts]
        known = cache.recall(keys)
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            self._model  # noqa: B018  (load it once, before the threads want it)
            made: dict[str, bytes] = {}
            pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
            try:
                vectors = pool.map(self._encode_one, new.values())
                for key in counted(new, Stage.ENCODING(), self._report if len(new) > FEW else silent):
                    made[key] = next(vectors)
            finally:
                pool.shutdown(cancel_futures=True)
                cache.remember(made)
            known |= made
        return (
            np.frombuffer(b"".join(map(known.__getitem__, keys)), np.float16).reshape(len(keys), -1).astype(np.float32)
        )

    def _encode_one(self, text: str) -> bytes:
        """One at a time: in a quantised model a vector would depend on its batch."""
        from tokenizers import Truncation

        session, tokenizer = self._model
        ids = np.array([tokenizer.encode(text, padding=None, truncation=Truncation(self._tokens)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
        vector = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return bytes((vector / np.linalg.norm(vector)).astype(np.float16).tobytes())

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        folder = _local_folder(self.name) or _download(self.name, self._report)
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            session = onnxruntime.InferenceSession(str(_model_in(folder)), options, ["CPUExecutionProvider"])
            return session, Tokenizer.from_file(folder / "tokenizer.json").compile()
        except Exception as error:  # both libraries raise bare exceptions
            raise NoEncoder(EncoderFault.NOT_LOADED()) from error


def _model_in(folder: Path) -> Path | None:
    found = next((folder / file for file in MODEL_FILES if (folder / file).is_file()), None)
    return found if (folder / "tokenizer.json").is_file() else None


def _local_folder(name: str) -> Path | None:
    if (folder := Path(name).expanduser()).is_dir():
        if not _model_in(folder):
            raise NoEncoder(EncoderFault.INCOMPLETE())
        return folder
    if name.startswith((".", "~")) or os.path.isabs(name):
        raise NoEncoder(EncoderFault.NO_FOLDER())
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots").glob("*")
    return next((folder for folder in sorted(snapshots) if _model_in(folder)), None)


def _download(name: str, report: Report) -> Path:
    failure = f"download failed {name}"
    if cache.happened_lately(failure, RETRY_AFTER):
        raise NoEncoder(EncoderFault.NOT_DOWNLOADED())
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def display(self, *_: Any, **__: Any) -> None:
            if not self.disable:
                report(Progress(Stage.DOWNLOADING(name=name), int(self.n) >> 20, int(self.total or 0) >> 20 or None))

    def is_offered(file: str) -> bool:
        """Asked first and briefly, because a download retries for a long time when there is no network."""
        try:
            return bool(get_hf_file_metadata(hf_hub_url(name, file), timeout=3))
        except HfHubHTTPError:
            return False

    try:
        for file in (next(filter(is_offered, MODEL_FILES)), "tokenizer.json"):
            location = hf_hub_download(name, file, tqdm_class=Reporting)
    except Cancelled:
        raise
    except Exception as error:  # no network, no such model, no disk space: all end the same way
        cache.record(failure)
        raise NoEncoder(EncoderFault.NOT_DOWNLOADED()) from error
    return Path(location).parent
