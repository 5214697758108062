"""What hosted servers need from a request, and what they say when they refuse one."""

import json
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from note_archiver.agent.dialects import DIALECTS, ModelFailure
from note_archiver.agent.endpoint import Endpoint
from note_archiver.agent.server import Server
from note_archiver.state import config_file
from tests.folders import about, planned, write
from tests.network import socks_proxy, use_proxy
from tests.scripted import Raw

KEY = "plum/orchard-77"


def failure(server, answer):
    server.script = [answer]
    with closing(Server(Endpoint("tiny", server.url, "chat", 4096, KEY))) as client:
        with pytest.raises(ModelFailure) as error:
            DIALECTS["chat"].reply(client.send({}), 1)
        return str(error.value).removeprefix(f"{urlsplit(server.url).netloc} ")


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"error": {"message": "Not offered where you are."}}, 403, "answered 403: Not offered where you are."),
        ({"error": {"message": "No provider takes tools"}}, 404, "answered 404: No provider takes tools."),
        ({"code": 7, "message": "账户余额不足。"}, 402, "answered 402: 账户余额不足."),
        ({"error": "Pay first"}, 402, "answered 402: Pay first."),
        ({"detail": [{"msg": "Bad field"}]}, 422, "answered 422: Bad field."),
        ({"odd": 1}, 400, 'answered 400: {"odd": 1}.'),
        ({"error": {"message": "Upstream", "metadata": {"raw": '{"error": "Full"}'}}}, 400, "answered 400: Full."),
        ("<html><title>Blocked &amp; logged</title><p>…", 403, "answered 403: Blocked & logged."),
        ({"error": {"message": "Two\nlines\x1b[2J"}}, 400, "answered 400: Two lines\ufffd[2J."),
        ({"error": {"message": "Expired"}}, 401, "refused the key: Expired. Set NOTE_ARCHIVER_API_KEY."),
        (r'{"error": "No plum\/orchard-77"}', 400, "answered 400: No [hidden]."),
        ({"detail": "Not Found"}, 404, "has no such API (404): Not Found. Check the base URL."),
        ({"code": 9, "msg": "Quota spent"}, 200, "The server sent no reply: Quota spent"),
    ],
)
def test_a_refusal_is_shown_in_the_servers_own_words(server, body, status, message):
    assert failure(server, Raw(body, status)) == message


def test_a_server_that_wants_thinking_off_leads_to_extra_body(server):
    assert "extra_body" in failure(server, Raw({"error": {"message": "enable_thinking has to be off"}}, 400))


@pytest.mark.parametrize("api", DIALECTS)
def test_extra_body_goes_with_every_request_and_into_no_trace(root, server, api):
    write(config_file().parent, {config_file().name: "extra_body = { enable_thinking = false, route = { via = 2 } }"})
    write(root, {f"{topic}{n}.md": about(topic, n) for topic in ("Garden", "Music") for n in range(3)})
    result = planned(root, server.flags | {"api": api})
    assert not result.failed
    for request in server.requests:
        assert request["enable_thinking"] is False
        assert request["route"] == {"via": 2}
    assert "enable_thinking" not in result.outcome.trace.read_text("utf-8")


def test_each_message_goes_back_in_its_place_with_its_phase():
    def message(words, **fields):
        return {"type": "message", "id": "m", "content": [{"type": "output_text", "text": words}], **fields}

    thought = {"type": "reasoning", "encrypted_content": "x"}
    output = [message("Looking.", phase="commentary"), thought, message("Done.", phase="final_answer"), message("So.")]
    echo = DIALECTS["responses"].reply({"output": output}, 1).echo
    assert [item.get("phase") for item in echo] == ["commentary", None, "final_answer", None]
    assert '"id"' not in json.dumps(echo)


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_hosted_server_is_reached_through_a_socks_proxy_and_a_local_one_is_not(server, monkeypatch, scheme):
    with socks_proxy(urlsplit(server.url).port) as proxy:
        use_proxy(monkeypatch, f"{scheme}://127.0.0.1:{proxy.server_port}")
        for url in ("http://models.invalid/v1", server.url):
            with closing(Server(Endpoint("tiny", url, "chat", 4096))) as client:
                assert client.models() == ["large", "tiny"]
    assert proxy.hosts == ["models.invalid"]


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(monkeypatch):
    use_proxy(monkeypatch, "socks4://me:quince@127.0.0.1:1")
    with pytest.raises(ModelFailure, match="proxy") as error:
        Server(Endpoint("tiny", "http://models.invalid/v1", "chat", 4096))
    assert "quince" not in str(error.value)


def test_certificates_that_are_gone_are_named(monkeypatch, tmp_path):
    use_proxy(monkeypatch)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(ModelFailure, match="SSL_CERT_FILE"):
        Server(Endpoint("tiny", "https://models.invalid/v1", "chat", 4096))
