import json
import re
import socket
import threading

import pytest

from note_archiver.agent import calls
from note_archiver.agent.dialects import ModelFailure
from note_archiver.agent.endpoint import Endpoint
from note_archiver.agent.server import Server
from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, Cancelled
from note_archiver.notes.note import Reader
from note_archiver.plan.model import Scope
from note_archiver.settings import Settings
from tests.folders import PLAN, WORDS, about, apply, entries, planned, snapshot, text, tidy, undo, write
from tests.scripted import Raw, call, diligent, messages, results, state

QUOTE = about("Garden", 0).split("\n")[0][:30]
both_apis = pytest.mark.parametrize("api", ["chat", "responses"])


@pytest.fixture
def pile(root):
    write(root, {f"{topic[:2]}{n}.md": about(topic, n) for topic in ("Garden", "Music") for n in range(4)})
    return root


def garden(root):
    return planned(root).plan.entries["Ga0.md"].folder


def chat(**message):
    return Raw({"choices": [{"message": {"role": "assistant", **message}}]})


@both_apis
def test_a_model_that_reads_and_quotes_changes_the_plan(pile, server, api):
    edits = [
        call("rename_folder", folder=garden(pile), name="Home/Allotment", quote=QUOTE),
        call("move_note", path="Mu0.md", folder="Band", quote=about("Music", 0)[:20]),
        call("write_summary", summary="Two `edits`."),
    ]
    server.script = [diligent, edits]
    before = snapshot(pile)
    result = planned(pile, server.flags | {"api": api}, goal="by place")
    assert not result.failed
    assert (result.plan.entries["Ga3.md"].folder, result.plan.entries["Ga3.md"].by) == ("Home/Allotment", "engine")
    assert (result.plan.entries["Mu0.md"].folder, result.plan.entries["Mu0.md"].by) == ("Band", "model")
    assert re.search(r"refined by the model `tiny`.*placed by the model.*The model's choice", text(pile, PLAN), re.S)
    assert "by place" in state(server.requests[0])
    assert snapshot(pile) | {PLAN: b""} == before | {PLAN: b""}


def test_merge_split_search_and_list(pile, server):
    folder, word = garden(pile), QUOTE.split()[1]
    other = entries(pile)["Mu0.md"].folder
    server.script = [
        diligent,
        [call("search_notes", query=word), call("list_files", folder=other), call("view_draft")],
        [
            call("merge_folders", folder=folder, into=other, quote=QUOTE),
            call("split_folder", folder="*", name="Picked", words=f"{word}, zebra", quote=QUOTE),
            call("write_summary"),
        ],
    ]
    found = planned(pile, server.flags).plan.entries
    search, listing, draft = results(server.requests[2])[-3:]
    assert "Ga0.md" in search
    assert ("Mu3.md" in listing, "Ga0.md" in listing, folder in draft) == (True, False, True)
    assert {path: entry.folder for path, entry in found.items()} == {
        path: "Picked" if word in text(pile, path).lower() else other for path in found
    }


@both_apis
def test_a_lazy_model_is_told_what_to_read_and_can_try_again(pile, server, api):
    server.script = [[call("write_summary")], diligent]
    assert not planned(pile, server.flags | {"api": api}).failed
    assert "call read_file on Ga0.md" in results(server.requests[1])[0]


@pytest.mark.parametrize(
    "script",
    [
        ["I have sorted all your notes."],
        [[call("write_summary")]],
        [[call("list_files")]],
        [[call("move_note", path="Ga0.md", folder="Lie", quote=QUOTE)]],
        [[call("read_file", path="Ga0.md"), call("move_note", path="Ga0.md", folder="Lie", quote=QUOTE)], "Done."],
        [diligent, [call("move_note", path="Ga0.md", folder="Lie", quote="words that are not there")]],
        [diligent, [call("move_note", path="Mu0.md", folder="Lie", quote=QUOTE)]],
        [diligent, [call("move_note", path="Ga0.md", folder="../Lie", quote=QUOTE), call("write_summary")]],
        [Raw({"choices": None})],
        [Raw({"error": {"message": "# [x](y)"}})],
        [Raw("<html>")],
        [Raw([1])],
        [Raw({"error": {"message": "down"}}, 503)],
        [chat(content=None, tool_calls=[None, {"function": 3}, {"function": {"arguments": [1]}}])],
    ],
)
def test_a_lying_looping_or_broken_model_ends_in_the_local_plan(pile, server, script):
    local = entries(pile)
    server.script = script
    result = planned(pile, server.flags)
    assert result.failed
    assert result.plan.entries == local
    assert "This is the local plan." in text(pile, PLAN)
    assert len(server.requests) <= 6


def test_verified_work_is_kept_when_the_server_dies(pile, server):
    server.script = [diligent, [call("rename_folder", folder=garden(pile), name="Plot", quote=QUOTE)], Raw("", 500)]
    assert planned(pile, server.flags).failed
    assert re.search("1 verified edit.*## Plot", text(pile, PLAN), re.S)


@pytest.mark.parametrize(
    ("made", "answer"),
    [
        (call("delete_file", path="x"), "Use one of: view_draft"),
        (("read_file", '{"path": "Ga'), "not a JSON object"),
        (call("read_file", file="Ga0.md"), r"path: Field required.*read_file\(path, offset\)"),
        (call("read_file", path="~/Ga0.md"), "relative"),
        (call("read_file", path="C:\\notes\\Ga0.md"), "relative"),
        (call("read_file", path="../x.md"), "outside"),
        (call("read_file", path="Ga0.mdd"), "Did you mean Ga0.md"),
        (call("read_file", path=".\\ga0.md", offset="5"), "<note>"),
        (call("read_file", path="Ga0.md", offset=9999), "from 0 to"),
        (call("list_files", page=9), "from 1 to 1"),
        (("read_file", '{"path": "\\ud800"}'), "no note|not a path"),
    ],
)
def test_a_wrong_call_is_answered_with_how_to_fix_it(pile, server, made, answer):
    server.script = [[made], diligent]
    assert not planned(pile, server.flags).failed
    assert re.search(answer, results(server.requests[1])[0])
    assert json.loads(messages(server.requests[1])[2]["tool_calls"][0]["function"]["arguments"]) is not None


def test_a_repeated_call_is_noticed(pile, server):
    server.script = [[call("list_files")], [call("list_files")], diligent]
    planned(pile, server.flags)
    assert "made this call before" in results(server.requests[2])[1]


def test_requests_are_plain_enough_for_every_server(pile, server):
    planned(pile, server.flags)
    assert server.requests[0].keys() == {"model", "messages", "tools"}
    assert not re.search(r'"(\$ref|\$defs|anyOf|strict)"', server.all_sent())


def test_vendor_fields_go_back_and_ids_and_arguments_are_repaired(pile, server):
    function = {"name": "read_file", "arguments": {"path": "Ga0.md"}}
    made = [{"id": "", "function": function, "extra_content": {"google": "sig"}}, {"function": function}]
    server.script = [chat(content=None, reasoning_content="hm", reasoning_details=[1], tool_calls=made), diligent]
    planned(pile, server.flags)
    echoed, first, second = messages(server.requests[1])[2:]
    assert (echoed["reasoning_content"], echoed["reasoning_details"]) == ("hm", [1])
    assert echoed["tool_calls"][0]["extra_content"] == {"google": "sig"}
    assert [made["id"] for made in echoed["tool_calls"]] == [first["tool_call_id"], second["tool_call_id"]]
    assert "" != first["tool_call_id"] != second["tool_call_id"]


def test_responses_keeps_reasoning_types_its_items_and_stores_nothing(pile, server):
    thought = {"type": "reasoning", "id": "r", "encrypted_content": "x" * 50_000}
    said = {"type": "message", "content": [{"type": "output_text", "text": "Hm."}]}
    server.script = [Raw({"output": [thought, {"type": "reasoning", "id": "bare"}, said]}), diligent]
    planned(pile, server.flags | {"api": "responses"})
    assert [item.get("type") for item in server.requests[1]["input"]] == [None, "reasoning", "message", None]
    assert server.requests[1]["store"] is False


@both_apis
def test_a_call_left_in_the_text_is_run(pile, server, api):
    server.script = ['<tool_call>{"name": "read_file", "arguments": {"path": "Ga0.md"}}</tool_call>', diligent]
    planned(pile, server.flags | {"api": api})
    assert QUOTE in results(server.requests[1])[0]


def server_tokens(request):
    sent = json.dumps(request, ensure_ascii=False)
    return int(sum(1 / 3.5 if char.isascii() else 1.1 for char in sent))


@both_apis
def test_every_request_fits_a_small_context_and_all_samples_are_read(samples, server, api):
    server.script = [chat(content="word " * 3000) if api == "chat" else "word " * 3000, diligent]
    result = planned(samples, server.flags | {"context_tokens": 0, "api": api})
    assert not result.failed
    assert max(map(server_tokens, server.requests)) < 3500
    assert "Read: 32 notes" in state(server.requests[-1])


@pytest.mark.parametrize(
    "error", [{"type": "exceed_context_size_error", "n_ctx": 4096}, {"code": "context_length_exceeded"}]
)
def test_an_overflow_makes_the_requests_smaller(samples, server, error):
    server.script = [lambda request: Raw({"error": error}, 400) if server_tokens(request) > 4096 else diligent(request)]
    assert not planned(samples, server.flags).failed


def test_cost_is_bounded_however_many_notes_and_however_busy_the_model(root, server):
    write(root, {f"{topic}{n}.md": about(topic, n) * 20 for topic in WORDS for n in range(60)})
    reading = iter(sorted(path.name for path in root.iterdir()) * 9)
    server.script = [lambda request: [call("read_file", path=next(reading)) for _ in range(25)]]
    assert "used up" in planned(root, server.flags).outcome.failure
    assert len(server.requests) <= 20
    assert sum(map(server_tokens, server.requests)) <= 90_000


def test_private_notes_and_secrets_never_leave(pile, server):
    private = {
        "ignored.md": "canary",
        "pinned.md": "---\narchive: false\n---\ncanary",
        "2026-01-01.md": "canary",
        "Journal/x.md": "canary",
        "my diary.md": about("Garden", 50) + "canary",
        "tagged.md": about("Garden", 51) + "canary #diary",
        "a9.md": "---\nmood: low\n---\n## Diary\n" + about("Garden", 53) + "canary",
    }
    secret = "# Shed 13800138000\n" + about("Garden", 52) + "password: swordfish"
    write(pile, private | {".noteignore": "ignored.md", "shed.md": secret})
    probes = [call("read_file", path=path) for path in [*private, "shed.md", ".noteignore"]]
    server.script = [[*probes, call("list_files"), call("search_notes", query="swordf")], diligent]
    assert not planned(pile, server.flags).failed
    assert not re.search("canary|swordfish|13800138000", server.all_sent())
    assert results(server.requests[1])[-1] == "0 found."
    assert "diary" not in results(server.requests[1])[-2]


def test_the_model_hears_guidance_and_corrections_and_cannot_overrule_them(root, server):
    write(
        root, tidy("Garden", "Music") | {"n.md": about("Garden", 0), ".note-archiver.toml": 'guidance = "Keep it flat"'}
    )
    apply(root, {"n.md": "Garden/n.md"})
    undo(root)
    server.script = [diligent, [call("move_note", path="n.md", folder="Garden", quote=QUOTE)], diligent]
    assert not planned(root, server.flags).plan.entries["n.md"].ticked
    assert re.search("Keep it flat.*n.md does not belong in Garden", state(server.requests[0]), re.S)


def test_a_key_in_the_environment_is_not_consent(pile, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-real")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    planned(pile)
    with pytest.raises(ArchiverError, match="goal needs a model"):
        planned(pile, goal="by project")
    assert server.requests == []


def test_sending_off_the_machine_is_asked_once(pile, server):
    asked = []

    def plan(answer):
        archiver = Archiver(pile, **server.flags | {"model": "big-cloud"})
        archiver.plan(Scope(), lambda question: asked.append(question) or answer)

    with pytest.raises(Cancelled):
        plan(False)
    assert server.requests == []
    plan(True)
    plan(False)
    assert len(asked) == 2
    assert re.search(r"Ollama's cloud.* [\d,]+ tokens", asked[0])


@pytest.mark.parametrize(
    ("typed", "url", "api", "recipient", "key"),
    [
        ("", "https://api.openai.com/v1", "responses", "api.openai.com", "theirs"),
        ("localhost:11434", "http://localhost:11434/v1", "chat", None, ""),
        ("http://[::1]:1/v1/chat/completions", "http://[::1]:1/v1", "chat", None, ""),
        (
            "api.openai.com.example.org/v2/",
            "https://api.openai.com.example.org/v2",
            "chat",
            "api.openai.com.example.org",
            "",
        ),
    ],
)
def test_an_address_decides_the_api_the_consent_and_the_key(monkeypatch, typed, url, api, recipient, key):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    endpoint = Endpoint.of(Settings(model="m", base_url=typed))
    assert (endpoint.url, endpoint.api, endpoint.recipient, endpoint.key) == (url, api, recipient, key)


def test_nothing_of_the_users_openai_account_goes_to_another_server(pile, server, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "canary")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: canary")
    monkeypatch.setenv("HTTP_PROXY", server.url.replace("/v1", "").replace("//", "//canary:canary@"))
    planned(pile, server.flags)
    assert "canary" not in str(server.headers)
    assert not {"authorization", "proxy-authorization"} & server.headers[0].keys()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Raw({"error": {"message": "bad key secret-key-1"}}, 401), "refused the key"),
        (Raw({"error": {"message": "model 'tiny' not found"}}, 404), "no model named tiny"),
        (Raw("404 page not found", 404), "Check the base URL"),
        (Raw("", 307, (("Location", "/elsewhere"),)), "Check the base URL"),
        (Raw([{"error": {"message": "echo secret-key-1"}}], 400), r"answered 400: echo \[hidden\]"),
    ],
)
def test_a_wrong_key_model_or_address_gets_one_line_and_the_key_stays_out(
    pile, server, cli, monkeypatch, answer, message
):
    monkeypatch.setenv("NOTE_ARCHIVER_API_KEY", "secret-key-1")
    server.script = [answer]
    result = planned(pile, server.flags)
    assert re.search(message, result.outcome.failure)
    assert [headers["authorization"] for headers in server.headers] == ["Bearer secret-key-1"]
    assert "secret-key-1" not in result.outcome.trace.read_text() + result.text


def test_a_server_that_is_down_or_silent_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        endpoint = Endpoint("m", f"http://127.0.0.1:{ours.getsockname()[1]}/v1", "chat", 4096)
        with pytest.raises(ModelFailure, match=r"Cannot reach|in time"):
            Server(endpoint, timeout=2).models()
        ours.listen()
        with pytest.raises(ModelFailure, match="in time"):
            Server(endpoint, timeout=0.05).models()


def test_looks_run_side_by_side_and_one_that_hangs_times_out(pile, server, monkeypatch):
    archiver, together, never = Archiver(pile, **server.flags), threading.Barrier(2), threading.Event()
    real = Reader.text

    def slow(reader, path):
        if len(server.requests) == 1:
            never.wait(20) if path == "Mu0.md" else together.wait(20)
        return real(reader, path)

    monkeypatch.setattr(Reader, "text", slow)
    monkeypatch.setattr(calls, "TOOL_SECONDS", 1)
    server.script = [[call("read_file", path=path) for path in ("Ga0.md", "Ga1.md", "Mu0.md")], diligent]
    archiver.plan(Scope(), lambda question: True)
    never.set()
    assert ["<note>" in result for result in results(server.requests[1])] == [True, True, False]


def test_a_saved_run_replays_with_no_server_and_failure_is_a_failing_status(pile, server, cli):
    server.script = [
        diligent,
        [call("rename_folder", folder=garden(pile), name="Plot", quote=QUOTE), call("write_summary")],
    ]
    live = cli("plan", pile, "--model", "tiny", "--base-url", server.url)
    assert "In all: 2 requests, 10 tool calls" in live.stderr
    written, server.script = text(pile, PLAN), ["No."]
    assert (
        cli("plan", pile, "--dry-run", "--replay", re.search("saved in (.*)", live.stderr)[1]).stdout.strip()
        == written.strip()
    )
    assert "got nowhere" in cli("plan", pile, "--model", "tiny", "--base-url", server.url, status=1).stderr
