import io
import zipfile
import zlib

import docx
import pytest

from note_archiver.errors import Unreadable
from note_archiver.notes.documents import document_text
from tests.folders import PLAN, about, apply, entries, files, snapshot, text, tidy, undo, write


def pdf(content, trailer=b""):
    packed = zlib.compress(content)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 2000 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % (number, item) for number, item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R" + trailer + b">>\n%%EOF"


def pdf_saying(words):
    return pdf(b"BT /F 9 Tf 10 100 Td (%b) Tj ET" % " ".join(words.split()).encode())


def word(words):
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Practice")
    document.add_table(1, 1).cell(0, 0).text = words
    document.save(file)
    return file.getvalue()


def test_documents_are_sorted_by_their_content(root):
    documents = {
        "a.pdf": pdf_saying(about("Garden", 90)),
        "b.docx": word(about("Music", 90)),
        "c.rtf": r"{\rtf1\ansi " + about("Money", 90) + "}",
        "d.html": f"<title>Spring</title><script>chord melody guitar</script><p>{about('Garden', 91)}</p>",
    }
    write(root, tidy("Garden", "Music", "Money") | documents)
    found = {path: entry.folder for path, entry in entries(root).items() if entry.ticked}
    assert found == {"a.pdf": "Garden", "b.docx": "Music", "c.rtf": "Money", "d.html": "Garden"}


def test_chinese_rich_text_is_read_in_its_code_page():
    escaped = "".join(f"\\'{byte:02x}" for byte in "会议记录".encode("gbk"))
    assert document_text(".rtf", (r"{\rtf1\ansi\ansicpg936 " + escaped + "}").encode()).strip() == "会议记录"


def test_a_linked_document_is_an_attachment_not_a_note(root):
    note = about("Music", 90) + "[receipt](a.pdf)"
    write(root, tidy("Garden", "Music") | {"a.pdf": pdf_saying(about("Garden", 90)), "n.md": note})
    assert entries(root)["a.pdf"].folder is None
    apply(root)
    assert {"Music/n.md", "Music/a.pdf"} <= files(root)


def swollen_word():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 21 * 2**20)
    return file.getvalue()


LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/O(%b)/U(%b)/P -4>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("kind", "make", "reason"),
    [
        (".pdf", lambda: pdf(b"0 0 9 9 re f"), "scan"),
        (".pdf", lambda: pdf(b"", LOCK), "encrypted"),
        (".pdf", lambda: b"%PDF-1.4 cut off", "damaged"),
        (".pdf", lambda: pdf(b" " * 21 * 2**20), "limit"),
        (".docx", lambda: b"PK\x03\x04 cut off", "damaged"),
        (".docx", lambda: b"\xd0\xcf\x11\xe0", "encrypted"),
        (".docx", swollen_word, "limit"),
        (".rtf", lambda: b"\x00\x01", "damaged"),
    ],
)
def test_a_document_without_usable_text_says_why(kind, make, reason):
    with pytest.raises(Unreadable, match=reason):
        document_text(kind, make())


ID = "0123456789abcdef" * 2
EXPORTS = {
    "saved page": (
        {
            "p.html": f'<p>{about("Garden", 90)}</p><img src="p_files/a.png">',
            "p_files/a.png": b"\0",
            "p_files/f.html": "x",
        },
        {"Garden/p.html", "Garden/p_files/a.png", "Garden/p_files/f.html"},
        ("Garden/p.html", '"p_files/a.png"'),
    ),
    "Typora": (
        {"n.md": about("Garden", 90) + '<img src="n.assets/a.png" style="zoom:50%">', "n.assets/a.png": b"\0"},
        {"Garden/n.md", "Garden/n.assets/a.png"},
        ("Garden/n.md", '"n.assets/a.png"'),
    ),
    "Joplin": (
        {"n.md": about("Garden", 90) + "![](_resources/a.png)", "_resources/a.png": b"\0", "_resources/b.pdf": b"\0"},
        {"Garden/n.md", "_resources/a.png", "_resources/b.pdf"},
        ("Garden/n.md", "(../_resources/a.png)"),
    ),
    "Notion": (
        {f"Beds {ID}.md": about("Garden", 90) + f"[Sub](Beds%20{ID}/Sub%20{ID}.md)", f"Beds {ID}/Sub {ID}.md": "x"},
        {f"Garden/Beds {ID}.md", f"Beds {ID}/Sub {ID}.md"},
        (f"Garden/Beds {ID}.md", f"(../Beds%20{ID}/Sub%20{ID}.md)"),
    ),
    "TextBundle": (
        {"b.textbundle/text.md": about("Garden", 90), "b.textbundle/info.json": "{}", "n.md": about("Garden", 91)},
        {"b.textbundle/text.md", "b.textbundle/info.json", "Garden/n.md"},
        ("b.textbundle/text.md", "today"),
    ),
    "Obsidian": (
        {
            ".obsidian/app.json": '{"attachmentFolderPath": "Z"}',
            "Z/a.png": b"\0",
            "n.md": about("Garden", 90) + "![[a.png]]",
        },
        {".obsidian/app.json", "Z/a.png", "Garden/n.md"},
        ("Garden/n.md", "![[a.png]]"),
    ),
}


@pytest.mark.parametrize("app", EXPORTS)
def test_an_export_comes_through_plan_apply_and_undo_intact(root, app):
    export, expected, (note, link) = EXPORTS[app]
    write(root, (filed := tidy("Garden", "Music")) | export)
    entries(root)
    before = snapshot(root)
    apply(root)
    assert files(root) - {*filed, PLAN} == expected
    assert link in text(root, note)
    undo(root)
    assert snapshot(root) == before
