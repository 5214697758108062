"""Documents that make their libraries slow are read all the same, or left with a reason."""

import io
import subprocess
import sys
import threading
import zipfile

import docx
import pytest

from note_archiver.errors import Unreadable
from note_archiver.notes import worker
from note_archiver.notes.documents import document_text
from note_archiver.reasons.contents import DocumentFault
from note_archiver.reasons.extraction import WorkerFault
from tests.folders import PLAN, about, entries, text, tidy, write
from tests.test_documents import pdf_saying


def word_with(body):
    blank = io.BytesIO()
    docx.Document().save(blank)
    file = io.BytesIO()
    with zipfile.ZipFile(blank) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"<w:body>", f"<w:body>{body}".encode()))
    return file.getvalue()


def paragraph(words):
    return f"<w:p><w:r><w:t>{words}</w:t></w:r></w:p>"


def row(words="", properties=""):
    return f"<w:tr><w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(words)}</w:tc></w:tr>"


def table(rows):
    return f"<w:tbl>{rows}</w:tbl>"


def rtf(body):
    return ("{\\rtf1 " + body + "}").encode()


def endless_pdf():
    """Each form draws the next ten times, and each draws nothing for a long time."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
    ]
    content = b"0 g " * 5000 + b"/X Do " * 10
    for following in range(5, 15):
        header = b"<</Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>/Length %d>>"
        objects.append(header % (following, len(content)) + b"stream\n%b\nendstream" % content)
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % (number, item) for number, item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


LINK = r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt y}} '
HARD = {
    "unclosed divs": (".html", lambda n: b"<div>" * n + b"heron"),
    "nested lists": (".html", lambda n: b"<ul><li>" * n + b"heron"),
    "nested tables": (".html", lambda n: b"<table><tr><td>" * n + b"heron"),
    "nested quotes": (".html", lambda n: b"<blockquote><section>" * n + b"heron"),
    "one long line in GBK": (".html", lambda n: ("<p>heron " + "河边有一只苍鹭，" * n).encode("gbk")),
    "merged cell": (".docx", lambda n: word_with(table(row("heron") + row("", "<w:vMerge/>") * (n // 20)))),
    "wide cell": (".docx", lambda n: word_with(table(row("heron", f'<w:gridSpan w:val="{n * 9999}"/>')))),
    "long table": (".docx", lambda n: word_with(table(row("heron") + row("reeds") * (n // 5)))),
    "empty paragraphs": (".docx", lambda n: word_with("<w:p/>" * (n // 10) + paragraph("heron"))),
    "nested groups": (".rtf", lambda n: rtf("{" * n + "heron" + "}" * n)),
    "links on one line": (".rtf", lambda n: rtf(LINK * (n // 100) + "heron " + LINK * (n // 100))),
    "unclosed streams": (".pdf", lambda n: pdf_saying("heron") + b"\n/Fl stream\n" * n),
}


@pytest.mark.parametrize("name", HARD)
def test_a_document_of_an_awkward_shape_is_read(name, monkeypatch):
    monkeypatch.setattr(worker, "MAX_SECONDS", 30)  # a busy machine is no fault
    kind, make = HARD[name]
    assert document_text(kind, make(100_000)).count("heron") == 1


def test_blocks_are_lines_and_cells_are_words():
    page = b"<title>Birds</title><nav><ul><li>menu</ul></nav>wren<DIV id=a>r<b>oo</b>k</DIV><table><tr><td>owl<td>jay"
    assert document_text(".html", page) == "# Birds\nwren\nrook\nowl jay\n"


def test_word_gives_headings_and_tables_within_tables():
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Birds</w:t></w:r></w:p>'
    nested = table(f"<w:tr><w:tc>{paragraph('owl')}</w:tc><w:tc>{table(row('jay'))}</w:tc></w:tr>")
    assert document_text(".docx", word_with(heading + nested)) == "# Birds\nowl | jay\n"


def cause(kind, data):
    with pytest.raises(Unreadable) as error:
        document_text(kind, data)
    return error.value.reason.cause


def test_a_pdf_that_is_only_unclosed_streams_is_damaged():
    assert cause(".pdf", b"%PDF-1.4\n" + b"/Fl stream\n" * 30_000) is DocumentFault.DAMAGED


def test_a_document_that_hangs_is_left_with_a_reason_and_not_waited_for_again(root, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setattr(worker, "MAX_SECONDS", 0.2)
        assert cause(".pdf", endless_pdf()) is WorkerFault.TOO_SLOW
    write(root, tidy("Garden", "Music") | {"a.pdf": endless_pdf(), "b.pdf": pdf_saying(about("Music", 90))})
    asked = []
    extract = worker.WORKER.extract
    monkeypatch.setattr(worker.WORKER, "extract", lambda kind, data: asked.append(data) or extract(kind, data))
    assert entries(root)["b.pdf"].folder == "Music"
    assert str(WorkerFault.TOO_SLOW()) in text(root, PLAN)
    assert endless_pdf() not in asked


def test_a_crash_costs_one_document(monkeypatch):
    monkeypatch.setattr(worker, "MAX_SECONDS", 60)
    document_text(".pdf", pdf_saying("wren"))
    threading.Timer(1, worker.WORKER._process.kill).start()
    assert cause(".pdf", endless_pdf()) is WorkerFault.CRASHED
    assert document_text(".pdf", pdf_saying("rook")) == "rook\n"


def test_a_worker_that_cannot_start_is_not_held_against_the_document(monkeypatch, tmp_path):
    worker.WORKER.stop()
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", str(tmp_path / "gone"))
        assert cause(".rtf", rtf("wren")) is WorkerFault.NOT_STARTED
    assert document_text(".rtf", rtf("wren")) == "wren\n"


def test_the_worker_runs_no_script_again_and_no_module_among_the_notes(root, tmp_path):
    script = f"""
import sys
sys.path[1:] = {[path for path in sys.path if path]!r}
from note_archiver.notes.documents import document_text
print(document_text(".rtf", {rtf("wren")!r}))
"""
    write(tmp_path, {"script.py": script})
    write(root, {"striprtf.py": "raise SystemExit"})
    done = subprocess.run([sys.executable, "-X", "dev", tmp_path / "script.py"], cwd=root, capture_output=True)
    assert done.stdout.split() == [b"wren"]
    assert done.stderr == b""
