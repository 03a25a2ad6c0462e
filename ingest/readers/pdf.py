"""A PDF file as one document."""

from contextlib import closing

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from ...errors import InputError
from ...mappings import Json
from ...mappings.limits import DOCUMENT_CHARACTERS
from .files import TOO_LONG, File, NoTextError

_RECOGNISE = "Add a text layer with an OCR program, such as ocrmypdf."
# PDFium's mark for a hyphen at a line's end, which takes the line break's place.
_LINE_END_HYPHEN = "\ufffe"


def read_pdf(file: File) -> Json:
    """A form feed ends each page, so that running headers and footers can be told from the text."""
    pages: list[str] = []
    pictures = characters = 0
    with (
        file.explaining("PDF", "Save it again with no password."),
        closing(pypdfium2.PdfDocument(file.content())) as pdf,
    ):
        title = " ".join(pdf.get_metadata_value("Title").split())
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:
                text = page.get_textpage().get_text_range().strip()
                pictures += not text and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
            pages.append(text.replace("\r\n", "\n").replace(_LINE_END_HYPHEN, "-\n"))
            if (characters := characters + len(text)) > DOCUMENT_CHARACTERS:
                raise InputError(f"{file}: {TOO_LONG}")
    if not characters:
        raise NoTextError(f"{file}: it has no text, and may be a scan. {_RECOGNISE}")
    if pictures:
        file.progress.note(f"{file}: {pictures} of its {len(pages)} pages have no text. {_RECOGNISE}")
    # The stored title is often the name of a program or a template.
    is_printed = title.casefold() in " ".join(pages[0].split()).casefold()
    return {"title": title if is_printed else "", "text": "\n\f".join(pages).strip()}
