"""A mirror of the model hub and a SOCKS proxy, both on loopback."""

import hashlib
import os
import select
import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler


def use_proxy(monkeypatch, address=None):
    """In place of any that this machine has, and without its certificates."""
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    if address:
        for name in ("all_proxy", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, address)
    else:
        monkeypatch.setenv("no_proxy", "*")


@contextmanager
def serving(handler, **attributes):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def mirror(files, statuses=(), first_delay=0):
    """It answers with each of `statuses` first. `requests` lists each method and path."""
    return serving(_Mirror, files=files, statuses=list(statuses), delays=[first_delay], requests=[])


def socks_proxy(port):
    """Whatever is asked for, it connects to this port on loopback. `hosts` lists what was asked for."""
    return serving(_Socks, port=port, hosts=[])


class _Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        file = self.path.partition("/resolve/main/")[2] or self.path
        server.requests.append((self.command, file))
        time.sleep(server.delays.pop() if server.delays else 0)
        data = server.files.get(file, b"")
        usual_status = 200 if data else 404
        self.send_response(server.statuses.pop(0) if server.statuses else usual_status)
        self.send_header("Content-Length", len(data))
        self.send_header("ETag", hashlib.sha1(data).hexdigest())
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("X-Xet-Hash", "e" * 64)  # a mirror passes these on from the hub
        self.send_header("X-Xet-Refresh-Route", f"{server.url}/xet-token")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class _Socks(BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(256)
        client.sendall(b"\5\0")
        wanted = client.recv(512)
        self.server.hosts.append(wanted[5:-2].decode())
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", self.server.port)) as target, suppress(OSError):
            while True:
                source = select.select([client, target], [], [])[0][0]
                data = source.recv(65536)
                if not data:
                    return
                (target if source is client else client).sendall(data)
