"""Getting an encoder through mirrors and proxies, and calling nobody once it is here."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from note_archiver.events import silent
from note_archiver.reasons.encoder import EncoderFault
from note_archiver.settings import Settings
from note_archiver.sorting.vectors import encoder
from note_archiver.sorting.vectors.encoder import MODEL_FILES, Encoder, NoEncoder
from tests.folders import PLAN, about, files, text, write
from tests.network import mirror, socks_proxy, use_proxy

SMALL = MODEL_FILES[0]
LARGE = "onnx/model.onnx"
OFFERED = {SMALL: b"small", LARGE: b"large", "tokenizer.json": b"{}"}
DOWNLOAD = """
from note_archiver.sorting.vectors.download import download
from note_archiver.sorting.vectors.encoder import MODEL_FILES
print(download("some/encoder", MODEL_FILES, lambda event: None))
"""


def python(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], input="", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def download(monkeypatch, tmp_path):
    """In a new process, since the hub's library reads its settings on import."""
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    use_proxy(monkeypatch)

    def run(url):
        monkeypatch.setenv("HF_ENDPOINT", url)
        return python("-c", DOWNLOAD)

    return run


def fetched(server):
    return [file for method, file in server.requests if method == "GET"]


def test_a_slow_and_busy_mirror_gives_the_small_model_and_is_asked_for_nothing_else(download):
    with mirror(OFFERED, statuses=[429], first_delay=3.6) as server:
        folder = Path(download(server.url))
    assert (folder / SMALL).read_bytes() == b"small"
    assert fetched(server) == [SMALL, "tokenizer.json"]


def test_the_large_model_is_taken_when_there_is_no_other(download):
    with mirror({LARGE: b"large", "tokenizer.json": b"{}"}) as server:
        download(server.url)
    assert fetched(server) == [LARGE, "tokenizer.json"]


def test_a_mirror_that_failed_is_left_alone_and_another_is_tried_at_once(download):
    with mirror(OFFERED, statuses=[403]) as failing, mirror(OFFERED) as working:
        assert download(failing.url) == str(EncoderFault.NOT_MIRRORED())
        assert download(failing.url) == str(EncoderFault.NOT_MIRRORED())
        assert failing.requests == [("HEAD", SMALL)]
        assert Path(download(working.url), SMALL).is_file()


def test_a_socks_proxy_is_used_as_soon_as_it_is_put_right(download, monkeypatch):
    with mirror(OFFERED) as server, socks_proxy(server.server_port) as proxy:
        use_proxy(monkeypatch, f"gopher://127.0.0.1:{proxy.server_port}")
        assert download("http://mirror.invalid") == str(EncoderFault.NOT_MIRRORED())
        use_proxy(monkeypatch, f"socks://127.0.0.1:{proxy.server_port}/")
        assert Path(download("http://mirror.invalid"), SMALL).is_file()
    assert set(proxy.hosts) == {"mirror.invalid"}


def test_a_user_who_cannot_reach_the_hub_is_told_of_mirrors(download, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "set HF_ENDPOINT" in python("-c", DOWNLOAD)


def test_without_onnxruntime_there_is_a_reason_and_no_download(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delattr(encoder, "_downloaded")
    with pytest.raises(NoEncoder) as error:
        Encoder("some/encoder", 8, silent).load()
    assert error.value.reason.cause is EncoderFault.NO_RUNTIME


# Sockets that Python opens, proxy or not. The listener and the files show what native code does.
AUDIT = """
import os, sys
def forbid(event, arguments):
    is_event_loop = event == "socket.connect" and sys._getframe(1).f_code.co_name.endswith("socketpair")
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto") and not is_event_loop:
        os.write(2, f"{event} {arguments}".encode())
        os._exit(9)
sys.addaudithook(forbid)
"""
FRONT_ENDS = {
    "command": """
from note_archiver.cli.main import main
sys.argv[1:] = ["plan", sys.argv[1]]
main()
""",
    "library": """
from pathlib import Path
from note_archiver.archiver import Archiver
from note_archiver.plan.model import Scope
Archiver(Path(sys.argv[1])).plan(Scope(), lambda question: True)
""",
    "tui": """
import asyncio
from pathlib import Path
from note_archiver.tui.app import ArchiverApp
from note_archiver.tui.screens.workbench import Workbench
async def plan(folder):
    async with ArchiverApp(folder).run_test() as pilot:
        while not (isinstance(pilot.app.screen, Workbench) and (folder / "ARCHIVE_PLAN.md").exists()):
            await asyncio.sleep(0.05)
        await pilot.pause()
asyncio.run(plan(Path(sys.argv[1])))
""",
}


@pytest.mark.parametrize("front_end", FRONT_ENDS)
def test_with_the_encoder_here_a_plan_calls_nobody_and_leaves_no_device_id(root, tmp_path, front_end):
    from huggingface_hub.constants import HF_HUB_CACHE

    try:
        Encoder(Settings.encoder, 8, silent).load()
    except NoEncoder as error:
        pytest.skip(str(error))
    write(root, {f"{topic}{n}.md": about(topic, n) for topic in ("Garden", "Music") for n in range(4)})
    home = tmp_path / "home"
    home.mkdir()
    # It inherits little, and above all not the ORT_DISABLE_TELEMETRY that has just been set here.
    inherited = ("PATH", "PYTHONPATH", "SYSTEMROOT", "NOTE_ARCHIVER_HOME", "LD_LIBRARY_PATH")
    folders = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"]
    folders += [f"XDG_{kind}_HOME" for kind in ("CACHE", "CONFIG", "DATA", "STATE")]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        environment = {name: os.environ[name] for name in os.environ if name in inherited or name.startswith("WINE")}
        environment |= dict.fromkeys(folders, str(home))
        environment |= dict.fromkeys(["all_proxy", "http_proxy", "https_proxy", "HF_ENDPOINT"], address)
        environment["HF_HUB_CACHE"] = HF_HUB_CACHE
        command = [sys.executable, "-c", AUDIT + FRONT_ENDS[front_end], root]
        done = subprocess.run(command, env=environment, input=b"", capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "encoder" not in text(root, PLAN)
    assert files(home) == set()
