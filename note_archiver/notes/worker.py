"""One child process reads all documents, so that a library that hangs or crashes costs a document and not the run.

For each pickled request it writes two lines: an empty one when its library has loaded, then the answer in JSON.
"""

import atexit
import faulthandler
import importlib
import json
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, Any

from note_archiver.errors import Unreadable
from note_archiver.notes.extractors import EXTRACTORS, extract
from note_archiver.reasons import Reason
from note_archiver.reasons.extraction import WorkerFault

MAX_SECONDS = 4.0


class Worker:
    """Its process starts when first needed, and again after each death."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def extract(self, kind: str, data: bytes) -> str:
        with self._lock:
            try:
                answer = self._ask(kind, data)
            except BaseException:  # after Ctrl-C too, or its answer would be taken for the next document's
                self.stop()
                raise
        if "reason" in answer:
            raise Unreadable(Reason.restored(answer["reason"]))
        return str(answer["text"])

    def stop(self) -> None:
        process = self._process
        self._process = None
        if process:
            with suppress(OSError), process:  # leaving it closes the pipes, and waits
                process.kill()

    def _ask(self, kind: str, data: bytes) -> Any:
        asked = time.monotonic()
        try:
            requests, answers = self._pipes()
            pickle.dump((kind, data, MAX_SECONDS), requests)
            requests.flush()
        except OSError as error:
            raise Unreadable(WorkerFault.NOT_STARTED()) from error
        if not answers.readline():
            raise Unreadable(WorkerFault.NOT_STARTED())
        line = answers.readline()
        if line.endswith(b"\n"):
            return json.loads(line)
        if time.monotonic() - asked > 0.9 * MAX_SECONDS:  # the two processes' clocks differ by a tick
            raise Unreadable(WorkerFault.TOO_SLOW())
        raise Unreadable(WorkerFault.CRASHED())

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = _start()
        assert self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout


def _start() -> subprocess.Popen[bytes]:
    """Not `multiprocessing`, which would run the main script of a program that uses us as a library a second time."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],  # -P: never import from the current folder, which may be the notes
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # with the next line, for Windows: Ctrl-C must not look like a crash
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _serve() -> None:
    """The child's side. It ends when its parent does, which closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is not an answer
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        kind, data, seconds = pickle.load(sys.stdin.buffer)
        importlib.import_module(EXTRACTORS[kind].library)  # off the clock: a first import can be very slow
        answers.write(b"\n")
        answers.flush()
        faulthandler.dump_traceback_later(seconds, exit=True)  # a watchdog in C, which native code cannot hold up
        answer = _answer(kind, data)
        faulthandler.cancel_dump_traceback_later()
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()


def _answer(kind: str, data: bytes) -> dict[str, Any]:
    try:
        return {"text": extract(kind, data)}
    except Unreadable as error:
        return {"reason": error.reason.stored()}


WORKER = Worker()
atexit.register(WORKER.stop)

if __name__ == "__main__":
    _serve()
