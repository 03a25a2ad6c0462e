"""A Word file as one document."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from docx.text.paragraph import Paragraph

from ...errors import InputError
from ...mappings import Json
from ...mappings.limits import DOCUMENT_CHARACTERS
from .files import TOO_LONG, File

_PARAGRAPH, _RUN = qn("w:p"), qn("w:r")
# A second copy of a text box for older programs, and what tracked changes removed.
_NOT_SHOWN = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    qn("w:del"),
    qn("w:moveFrom"),
)
_HIDDEN, _IS_SET = f"{qn('w:rPr')}/{qn('w:vanish')}", qn("w:val")
_NOTES = RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES
_TITLE_STYLES = "Title", "Heading 1"


def read_word(file: File) -> Json:
    """Its paragraphs, tables, text boxes and notes, with tracked changes accepted."""
    with file.explaining("Word file", "Save it again as .docx with no password."):
        document: Any = docx.Document(io.BytesIO(file.zip_content()))
        links = document.part.rels.values()
        notes = [parse_xml(link.target_part.blob) for link in links if link.reltype in _NOTES]
        found = [paragraph for part in (document.element.body, *notes) for paragraph in _paragraphs(part)]
        style = Paragraph(found[0][0], document).style if found else None
    texts = [text for _, text in found]
    if sum(map(len, texts)) > DOCUMENT_CHARACTERS:
        raise InputError(f"{file}: {TOO_LONG}")
    title = texts.pop(0) if style is not None and style.name in _TITLE_STYLES else ""
    return {"title": title, "text": "\n\n".join(texts)}


def _paragraphs(part: Any) -> Iterator[tuple[Any, str]]:
    """The library's own list passes over insertions, content controls and text boxes."""
    for hidden in list(part.iter(*_NOT_SHOWN)):
        hidden.getparent().remove(hidden)
    for paragraph in part.iter(_PARAGRAPH):
        runs = (run for run in paragraph.iter(_RUN) if next(run.iterancestors(_PARAGRAPH)) is paragraph)
        if text := "".join(run.text for run in runs if not _is_hidden(run)).strip():
            yield paragraph, text


def _is_hidden(run: Any) -> bool:
    """Word neither shows nor prints it, so its author does not expect it to be read."""
    return (mark := run.find(_HIDDEN)) is not None and mark.get(_IS_SET) not in ("0", "false", "off")
