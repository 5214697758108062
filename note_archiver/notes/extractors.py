"""The opening text of each kind of document. Only the worker's process runs these, and imports their libraries."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

from note_archiver.errors import Unreadable
from note_archiver.notes.exports import exported_properties
from note_archiver.notes.text import decode
from note_archiver.reasons.contents import DocumentFault

Pieces = Generator[str, None, None]

MAX_CHARACTERS = 30_000
MAX_PAGES = 30
MAX_RTF = 600_000  # characters with their markup, but without pictures
MAX_HTML = 3_000_000
MAX_UNPACKED = 20 * 2**20  # of text and markup; pictures are never unpacked
MAX_UNPACKED_IN_ALL = 200 * 2**20
TOO_LARGE = DocumentFault.UNPACKS_TOO_LARGE(text=MAX_UNPACKED // 2**20, total=MAX_UNPACKED_IN_ALL // 2**20)

PDF_STREAM = re.compile(rb"stream\r?\n")
PDF_NOT_TEXT = re.compile(rb"/Image|/Length1|/EmbeddedFile|Type0C|/OpenType")
PDF_HEADER_BYTES = 1000
OLD_WORD_SIGNATURE = b"\xd0\xcf\x11\xe0"
RTF_PICTURE = re.compile(r"[0-9a-fA-F]{60,}\s*")
RTF_FIELD = re.compile(r"(?<!\\)\{\\field")
HTML_PICTURE = re.compile(r"base64,[\w+/=]+")
HTML_BLOCK_TAG = re.compile(
    r"""
    </? (?: br | p | div | h[1-6] | pre | blockquote | section | article | header | center | figure | details
          | ul | ol | li | dl | dt | dd
          | table | thead | tbody | tfoot | tr )
    (?= [\s/>] )
    """,
    re.IGNORECASE | re.VERBOSE,
)
HTML_CELL_TAG = re.compile(r"<t[dh](?=[\s/>])", re.IGNORECASE)
HTML_NOT_CONTENT = ["head", "script", "style", "nav", "footer", "aside", "noscript", "svg"]


def extract(kind: str, data: bytes) -> str:
    text = ""
    try:
        with closing(EXTRACTORS[kind].pieces(data)) as pieces:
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
    return text[:MAX_CHARACTERS].encode(errors="replace").decode()  # without lone surrogates


def _pdf(data: bytes) -> Pieces:
    import pypdfium2

    _refuse_pdf_bomb(data)
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise Unreadable(DocumentFault.ENCRYPTED()) from error
        raise
    with closing(document):
        for number in range(min(len(document), MAX_PAGES)):
            yield document[number].get_textpage().get_text_bounded()


def _refuse_pdf_bomb(data: bytes) -> None:
    """PDFium unpacks without limit, so the streams that it would unpack are measured first."""
    total = 0
    for header, content in _pdf_streams(data):
        if PDF_NOT_TEXT.search(header):
            continue
        for _ in range(header.count(b"/Fl")):  # once for each /FlateDecode
            with suppress(zlib.error):
                content = zlib.decompressobj().decompress(content, MAX_UNPACKED + 1)
            total += len(content)
            if len(content) > MAX_UNPACKED or total > MAX_UNPACKED_IN_ALL:
                raise Unreadable(TOO_LARGE)


def _pdf_streams(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The header and the content of each, in one pass. One that is never closed takes the rest of the file."""
    for part in data.split(b"endstream"):
        start = PDF_STREAM.search(part)
        if start:
            before = part[: start.start()][-PDF_HEADER_BYTES:]
            yield before.rpartition(b" obj")[2], part[start.end() :]


def _word(data: bytes) -> Pieces:
    """From the XML elements. python-docx's own cells follow each merge to its start, which is quadratic."""
    import docx

    if data.startswith(OLD_WORD_SIGNATURE):  # Word wraps an encrypted document in its old format
        raise Unreadable(DocumentFault.ENCRYPTED_OR_OLD())
    _refuse_zip_bomb(data)
    document = docx.Document(io.BytesIO(data))
    headings = {style.style_id for style in document.styles if (style.name or "").startswith(("Title", "Heading"))}
    for block in document.element.body.iterchildren("{*}p", "{*}tbl"):
        if block.tag.endswith("}tbl"):
            yield from map(_word_row, block.iterchildren("{*}tr"))
        elif block.style in headings:
            yield f"# {block.text}"
        else:
            yield block.text


def _word_row(row: Any) -> str:
    cells = ("\n".join(paragraph.text for paragraph in cell.iter("{*}p")) for cell in row.iterchildren("{*}tc"))
    return " | ".join(filter(None, cells))


def _refuse_zip_bomb(data: bytes) -> None:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    total = sum(part.file_size for part in parts)
    if markup > MAX_UNPACKED or total > MAX_UNPACKED_IN_ALL:
        raise Unreadable(TOO_LARGE)


def _rich_text(data: bytes) -> Pieces:
    from striprtf.striprtf import rtf_to_text

    if not data.lstrip().startswith(b"{\\rtf"):
        raise Unreadable(DocumentFault.DAMAGED())
    source = RTF_PICTURE.sub("", data.decode("latin-1"))[:MAX_RTF]
    # A line end means nothing in RTF. With many links on one line, striprtf is slow and loses the text between them.
    source = RTF_FIELD.sub("\n\\g<0>", source)
    yield rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]


def _web_page(data: bytes) -> Pieces:
    from selectolax.lexbor import LexborHTMLParser

    source = HTML_PICTURE.sub("", decode(data))[:MAX_HTML]
    properties = exported_properties(source)
    # Only the line breaks of blocks matter, and an HTML parser is quadratic in how deeply they nest.
    source = HTML_BLOCK_TAG.sub("\n<br", source)
    source = HTML_CELL_TAG.sub(" <br", source)
    page = LexborHTMLParser(source)
    title = page.css_first("title")
    if title:
        yield f"# {' '.join(title.text().split())}"
    yield from properties
    page.strip_tags(HTML_NOT_CONTENT)
    content = page.css_first("main") or page.body
    if content:
        lines = (" ".join(line.split()) for line in content.text().split("\n"))
        yield from filter(None, lines)


class Extractor(NamedTuple):
    pieces: Callable[[bytes], Pieces]
    library: str  # the module that it imports


EXTRACTORS = {
    ".pdf": Extractor(_pdf, "pypdfium2"),
    ".docx": Extractor(_word, "docx"),
    ".rtf": Extractor(_rich_text, "striprtf.striprtf"),
    ".html": Extractor(_web_page, "selectolax.lexbor"),
    ".htm": Extractor(_web_page, "selectolax.lexbor"),
}
