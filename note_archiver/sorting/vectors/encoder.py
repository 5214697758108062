"""A small ONNX sentence encoder, from the Hugging Face cache or a local folder."""

import os
import platform
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from note_archiver.errors import Explained
from note_archiver.events import Report, counted, silent
from note_archiver.reasons import Reason
from note_archiver.reasons.encoder import EncoderFault
from note_archiver.reasons.stages import Stage

FEW = 7  # texts, which take no time to speak of
MAX_THREADS = 8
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
        self.name = name
        self.tokens = tokens
        self._report = report

    def load(self) -> None:
        """Raises `NoEncoder`."""
        self._model  # noqa: B018

    def vectors(self, texts: Sequence[str]) -> Iterator[NDArray[np.float32]]:
        """One for each text, on several cores. With no texts, the model is not loaded."""
        if not texts:
            return
        self.load()  # once, before the threads want it
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
        try:
            vectors = pool.map(self.vector, texts)
            for _ in counted(texts, Stage.ENCODING(), self._report if len(texts) > FEW else silent):
                yield next(vectors)
        finally:
            pool.shutdown(cancel_futures=True)

    def vector(self, text: str) -> NDArray[np.float32]:
        """One at a time: in a quantised model a vector would depend on its batch."""
        from tokenizers import Truncation

        session, tokenizer = self._model
        tokens = tokenizer.encode(text, padding=None, truncation=Truncation(self.tokens))
        ids = np.array([tokens.ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
        vector = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        folder = _local_folder(self.name)
        onnxruntime = _runtime()  # before any download, which would be of no use without it
        folder = folder or _downloaded(self.name, self._report)
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            with ThreadPoolExecutor(1) as pool:  # a multilingual tokenizer takes longer than its model
                tokenizer = pool.submit(lambda: Tokenizer.from_file(folder / "tokenizer.json").compile())
                session = onnxruntime.InferenceSession(str(_model_in(folder)), options, ["CPUExecutionProvider"])
                return session, tokenizer.result()
        except Exception as error:  # both libraries raise bare exceptions
            raise NoEncoder(EncoderFault.NOT_LOADED()) from error


def _runtime() -> Any:
    """onnxruntime, which must be imported nowhere else: left alone, it stores a device id and calls its maker."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    try:
        import onnxruntime
    except ImportError as error:
        raise NoEncoder(EncoderFault.NO_RUNTIME()) from error
    onnxruntime.disable_telemetry_events()  # Windows has a second channel
    return onnxruntime


def _model_in(folder: Path) -> Path | None:
    if not (folder / "tokenizer.json").is_file():
        return None
    return next((folder / file for file in MODEL_FILES if (folder / file).is_file()), None)


def _local_folder(name: str) -> Path | None:
    """The folder that is named, or an earlier download. Nobody is asked whether there is a newer one."""
    folder = Path(os.path.expanduser(name))
    if folder.is_dir():
        if not _model_in(folder):
            raise NoEncoder(EncoderFault.INCOMPLETE())
        return folder
    if name.startswith((".", "~")) or os.path.isabs(name):
        raise NoEncoder(EncoderFault.NO_FOLDER())
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots").glob("*")
    return next((snapshot for snapshot in sorted(snapshots) if _model_in(snapshot)), None)


def _downloaded(name: str, report: Report) -> Path:
    from note_archiver.sorting.vectors.download import download

    outcome = download(name, MODEL_FILES, report)
    if isinstance(outcome, Reason):
        raise NoEncoder(outcome)
    return outcome
