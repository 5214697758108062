"""Any pile of notes gets a plan: in many languages and sizes, with and without an encoder."""

import json
import random

import pytest
from click.testing import CliRunner

from note_archiver.cli.group import app
from note_archiver.settings import Settings
from tests.folders import write

WORDS = {
    "English": "the river bridge and invoice of garden to piano server with recipe ticket",
    "German": "der Fluss die Brücke und Rechnung ist Garten nicht Klavier Straße",
    "Spanish": "el río los puentes y factura del jardín con piano para año",
    "Chinese": "河流 桥梁 发票 花园 钢琴 服务器 的 菜谱 车票 这个",
    "Traditional": "這個 橋樑 發票 花園 鋼琴 會議 資料 網路",
    "Japanese": "川の 橋を 請求書は 庭で ピアノ サーバー します",
    "Korean": "강에서 다리를 청구서는 정원 피아노 서버의",
    "Russian": "река мост счёт сад пианино сервер рецепт",
    "Arabic": "نهر جسر فاتورة حديقة بيانو خادم",
    "Hindi": "नदी पुल चालान बगीचा पियानो किताब",
    "Thai": "แม่น้ำ สะพาน ใบแจ้งหนี้ สวน เปียโน",
    "no words": "🌱 ... 12 3.5 -- `` [] ||",
}
SHAPES = ["{}", "# {}\n\n{}", "---\ntags: [{}]\n---\n{}", "```sh\n{}\n```", "- {}\n- {}", "> {}\n\n[[{}]]"]
SIZES = [1, 2, 3, 4, 5, 9, 17, 30, 31, 60, 130]
FOLDERS = ["", "", "Inbox/", "Misc/", "工作/", "A/B/", "A/C/"]


def generated(draw):
    languages = draw.sample(sorted(WORDS), draw.choice([1, 1, 2, len(WORDS)]))
    folders = draw.choice([[""], FOLDERS])
    longest = draw.choice([1, 4, 40])
    notes = {}
    for number in range(draw.choice(SIZES)):
        words = WORDS[draw.choice(languages)].split()
        parts = [" ".join(draw.choices(words, k=draw.randint(1, longest))) for _ in range(2)]
        notes[f"{draw.choice(folders)}n{number}.md"] = draw.choice(SHAPES).format(*parts)
    return notes


@pytest.mark.parametrize("encoders", ["none", "English", "both"])
@pytest.mark.parametrize("seed", range(12))
def test_a_generated_pile_gets_a_plan_with_every_loose_note(root, monkeypatch, encoders, seed):
    if encoders != "none":
        monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", Settings.encoder)
    if encoders == "both":  # the small encoder stands in for the large one, and takes the same path
        monkeypatch.setenv("NOTE_ARCHIVER_MULTILINGUAL_ENCODER", Settings.encoder)
    draw = random.Random(f"{encoders} {seed}")
    notes = generated(draw)
    write(root, notes)
    options = draw.sample(["--all", "--rename"], draw.randint(0, 2))

    result = CliRunner().invoke(app, ["plan", str(root), "--json", *options], catch_exceptions=False)

    assert result.exit_code == 0, result.stderr
    planned = {entry["path"]: entry for entry in json.loads(result.stdout)["notes"]}
    assert {path for path in notes if path.startswith(("n", "Inbox/"))} <= planned.keys() <= notes.keys()
    for path, entry in planned.items():
        assert 0 <= entry["confidence"] <= 1
        assert not entry["ticked"] or (entry["folder"] and entry["quote"] in notes[path])
