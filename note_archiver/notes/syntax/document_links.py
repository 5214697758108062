"""Links to files from inside Word, RTF and PDF documents. They are found, but never edited."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from note_archiver.notes.syntax.link import Link, url_link

RELATIONSHIPS = "word/_rels/document.xml.rels"
MAX_RELATIONSHIP_BYTES = 5 * 2**20
RELATIONSHIP = re.compile(r"<Relationship\s[^<>]*+>")
TARGET = re.compile(r'\sTarget="([^"]++)"')
RTF_FIELD = re.compile(rb'(?:HYPERLINK|INCLUDEPICTURE|INCLUDETEXT) ++"([^"\n]++)"')
PDF_ACTION = re.compile(rb"/(?:URI|U?F) ?\(((?:[^()\\\n]|\\.){1,1000}+)\)")


def word_links(data: bytes) -> Iterator[Link]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(RELATIONSHIPS) as member:
            xml = member.read(MAX_RELATIONSHIP_BYTES).decode(errors="replace")
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, EOFError, RuntimeError, ValueError):
        return
    for relationship in RELATIONSHIP.findall(xml):
        if 'TargetMode="External"' in relationship and (target := TARGET.search(relationship)):
            yield from url_link("mention", 0, target[1])


def rtf_links(data: bytes) -> Iterator[Link]:
    for address in RTF_FIELD.findall(data):
        yield from url_link("mention", 0, re.sub(r"\\{2,}", "/", address.decode(errors="replace")))


def pdf_links(data: bytes) -> Iterator[Link]:
    """Those that are not compressed, which is how Word and browsers write them."""
    for address in PDF_ACTION.findall(data):
        unescaped = re.sub(rb"\\([()\\])", rb"\1", address)
        yield from url_link("mention", 0, unescaped.decode(errors="replace"))


DOCUMENT_FINDERS = {".docx": word_links, ".rtf": rtf_links, ".pdf": pdf_links}
