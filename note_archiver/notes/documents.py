"""The text of PDF, Word, RTF and HTML notes. Each library is imported only when such a note turns up."""

import hashlib
import io
import re
import threading
import zipfile
import zlib
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from note_archiver import cache
from note_archiver.errors import Unreadable
from note_archiver.notes.secrets import mask
from note_archiver.notes.text import decode
from note_archiver.reasons.contents import DocumentFault

Pieces = Generator[str, None, None]

MAX_CHARACTERS = 30_000
MAX_PAGES = 30
MAX_UNPACKED = 20 * 2**20  # of text and markup; pictures are never unpacked
MAX_UNPACKED_IN_ALL = 200 * 2**20
TOO_LARGE = DocumentFault.UNPACKS_TOO_LARGE(text=MAX_UNPACKED >> 20, total=MAX_UNPACKED_IN_ALL >> 20)
PDF_STREAM = re.compile(rb"stream\r?\n(?<!endstream\n)(?<!endstream\r\n)")
PDF_NOT_TEXT = re.compile(rb"/Image|/Length1|/EmbeddedFile|Type0C|/OpenType")
PDFIUM = threading.Lock()  # it is not safe in threads


def document_text(kind: str, data: bytes, *, may_cache: bool = True) -> str:
    key = f"text {kind} {hashlib.blake2b(data, digest_size=16).hexdigest()}"
    if known := cache.recall([key]).get(key):
        return known.decode()
    text = ""
    try:
        with closing(EXTRACTORS[kind](data)) as pieces:
            for piece in pieces:
                text += piece.replace("\r\n", "\n") + "\n"
                if len(text) > MAX_CHARACTERS:
                    break
    except Unreadable:
        raise
    except Exception as error:  # each library has its own ways to fail
        raise Unreadable(DocumentFault.DAMAGED()) from error
    if kind == ".pdf" and not text.strip():
        raise Unreadable(DocumentFault.SCAN())
    text = text[:MAX_CHARACTERS].encode(errors="replace").decode()
    if may_cache and mask(text) == text:  # one with a secret is extracted anew, since rules and previews need all of it
        cache.remember({key: text.encode()})
    return text


def _pdf(data: bytes) -> Pieces:
    import pypdfium2

    _refuse_swollen_pdf(data)
    with PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise Unreadable(DocumentFault.ENCRYPTED()) from error
            raise
        with closing(document):
            for number in range(min(len(document), MAX_PAGES)):
                yield document[number].get_textpage().get_text_bounded()


def _refuse_swollen_pdf(data: bytes) -> None:
    """PDFium unpacks without limit, so the streams that it would unpack are measured first."""
    total = 0
    for stream in PDF_STREAM.finditer(data):
        header = data[max(0, stream.start() - 1000) : stream.start()].rpartition(b" obj")[2]
        content = b"" if PDF_NOT_TEXT.search(header) else data[stream.end() : data.find(b"endstream", stream.end())]
        for _ in range(header.count(b"/Fl")):
            with suppress(zlib.error):
                content = zlib.decompressobj().decompress(content, MAX_UNPACKED + 1)
            total += len(content)
            if len(content) > MAX_UNPACKED or total > MAX_UNPACKED_IN_ALL:
                raise Unreadable(TOO_LARGE)


def _word(data: bytes) -> Pieces:
    import docx
    from docx.table import Table

    if data.startswith(b"\xd0\xcf\x11\xe0"):  # Word wraps an encrypted document in its old format
        raise Unreadable(DocumentFault.ENCRYPTED_OR_OLD())
    sizes = {part.filename: part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()}
    markup = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
    if markup > MAX_UNPACKED or sum(sizes.values()) > MAX_UNPACKED_IN_ALL:
        raise Unreadable(TOO_LARGE)
    for block in docx.Document(io.BytesIO(data)).iter_inner_content():
        if isinstance(block, Table):
            yield from (" | ".join(cell.text for cell in row.cells) for row in block.rows)
        else:
            is_heading = block.style is not None and (block.style.name or "").startswith(("Title", "Heading"))
            yield "# " * is_heading + block.text


def _rich_text(data: bytes) -> Pieces:
    from striprtf.striprtf import rtf_to_text

    if not data.lstrip().startswith(b"{\\rtf"):
        raise ValueError
    without_pictures = re.sub(r"[0-9a-fA-F]{60,}\s*", "", data.decode("latin-1"))
    yield rtf_to_text(without_pictures[: 20 * MAX_CHARACTERS], errors="replace")  # type: ignore[no-untyped-call]


def _web_page(data: bytes) -> Pieces:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(re.sub(r"base64,[\w+/=]+", "", decode(data))[: 100 * MAX_CHARACTERS])
    if title := page.css_first("title"):
        yield f"# {' '.join(title.text().split())}"
    page.strip_tags(["head", "script", "style", "nav", "footer", "aside", "noscript", "svg"])
    for block in page.css("p, div, li, br, tr, h1, h2, h3, h4, pre, blockquote")[:20_000]:
        block.insert_after("\n")
    if content := page.css_first("main") or page.body:
        yield from filter(None, (" ".join(line.split()) for line in content.text().split("\n")))


EXTRACTORS: dict[str, Callable[[bytes], Pieces]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".rtf": _rich_text,
    ".html": _web_page,
    ".htm": _web_page,
}
