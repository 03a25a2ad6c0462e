"""PDF, Word, mail and Parquet files give the text that their own programs show."""

import gzip
import io
import sys
from datetime import datetime
from decimal import Decimal
from email.message import EmailMessage

import docx
import pyarrow
import pytest
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from pyarrow import parquet
from saving import Notes, save

from aboutness.errors import InputError
from aboutness.ingest.extract import extract
from aboutness.ingest.readers import read_documents, read_records
from aboutness.mappings.document import Document

PICTURE = "q 200 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages, title="Microsoft Word - draft.doc"):
    """Each page is its lines of text, or `PICTURE`."""
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Title ({title}) >>",
    ]
    for page in pages:
        lines = "".join(f"({line}) Tj T* " for line in page)
        drawn = PICTURE if page == PICTURE else f"BT /F 11 Tf 14 TL 50 800 Td {lines}ET"
        objects += [
            "<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Info 4 0 R >>\n%%EOF"


def test_a_pdf_gives_its_subjects_and_not_its_footer(tmp_path):
    bodies = [
        ["Bridge survey", "The deck shows chloride corro-", "sion."],
        ["Joints leak."],
        ["Piers stand."],
    ]
    pages = [[*body, "Harbour Lane Consulting", f"Page {n} of 3"] for n, body in enumerate(bodies, 1)]
    save(tmp_path / "a.pdf", pdf(*pages, title="Bridge survey"))
    save(tmp_path / "download", pdf(*pages))
    titled, untitled = read_documents(tmp_path)
    assert (titled.id, titled.title, untitled.title) == ("a.pdf", "Bridge survey", "")
    assert titled.texts == untitled.texts and titled.texts[0].count("Harbour Lane") == 3
    [phrases] = extract([titled])
    assert "chloride corrosion" in phrases and "Harbour" not in str(phrases)


def test_a_scan_is_reported_and_stops_nothing(tmp_path):
    scan, half = (
        save(tmp_path / "scan.pdf", pdf(PICTURE)),
        save(tmp_path / "half.pdf", pdf(["Wind"], PICTURE)),
    )
    notes = Notes()
    assert [record.id for record in read_records([scan, half], notes)] == ["half.pdf"]
    save(tmp_path / "cut.pdf", "%PDF-1.4")
    assert [record.id for record in read_records(tmp_path, notes)] == ["half.pdf"]
    for said in ("scan.pdf: it has no text", "half.pdf: 1 of its 2 pages", "cut.pdf: not a readable PDF"):
        assert said in notes.text


def test_a_word_file_with_a_table_a_form_hidden_text_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.add_heading("Heat pumps", 0)
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    paragraph = document.add_paragraph("They ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>roar</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>hum.</w:t></w:r></w:ins>"))
    document.paragraphs[-1].add_run(" A note to myself.").font.hidden = True
    document.add_paragraph().add_run("Shown").font.hidden = False
    form = "<w:sdtContent><w:p><w:r><w:t>Filled in</w:t></w:r></w:p></w:sdtContent>"
    paragraph.addnext(parse_xml(f"<w:sdt {nsdecls('w')}>{form}</w:sdt>"))
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].merge(cells[1]).text = "Café"
    document.save(str(tmp_path / "a.docx"))
    assert list(read_documents(tmp_path)) == [
        Document("a.docx", "Heat pumps", ("They hum.\n\nFilled in\n\nShown\n\nCafé",))
    ]


def message(text="The boiler in the café leaks.\nFrom here on it is cold.", subtype="plain", **encoding):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["To"] = "Café boiler", "Zoë Lee <zoe@example.org>", "help@example.org"
    mail["Date"], mail["Message-ID"] = "Mon, 4 May 2026 09:14:00 +0200", "<1@example.org>"
    mail.set_content(text, subtype, **encoding)
    return mail


def with_html_and_attachment():
    mail = message()
    mail.add_alternative("<p>The same in HTML</p>", "html")
    mail.add_attachment(b"\x89PNG", "image", "png", filename="leak.png")
    return mail


MAILS = {
    "plain.eml": bytes(message()),
    "windows.EML": bytes(message(charset="cp1252", cte="quoted-printable")).replace(b"\n", b"\r\n"),
    "base64.eml": bytes(message(cte="base64")),
    "untrue.eml": bytes(message(cte="8bit")).replace(b'"utf-8"', b"us-ascii"),
    "unknown.eml": bytes(message(cte="8bit")).replace(b'"utf-8"', b"x-unknown"),
    "raw-subject.eml": "Subject: Café boiler\n".encode() + bytes(message()).partition(b"\n")[2],
    "html.eml": bytes(message("<p>The boiler in the caf&eacute; leaks.<br>From here on it is cold.", "html")),
    "parts.eml": bytes(with_html_and_attachment()),
    "1714806840.M1P2": bytes(message()),
    "box.mbox": b"From zoe@example.org Mon May  4 09:14:00 2026\n" + bytes(message(cte="8bit")),
}


@pytest.mark.parametrize("name", MAILS)
def test_a_mail_is_its_subject_and_body(tmp_path, name):
    [record] = read_records(save(tmp_path / name, MAILS[name]))
    assert record.source.pop("text").split() == message().get_content().split()
    assert record.source.pop("attachments", []) == ["leak.png"] * (name == "parts.eml")
    assert record.source == {
        **{"title": "Café boiler", "from": ["Zoë Lee <zoe@example.org>"], "to": ["help@example.org"]},
        **{"message_id": "1@example.org", "date": "2026-05-04T09:14:00+02:00"},
    }


@pytest.mark.parametrize("name", ["a.mbox", "a.mbox.gz", "Inbox"])
def test_a_mailbox_is_a_document_for_each_mail(tmp_path, name):
    second = (
        b"From - Tue May  5 10:00:00 2026\nDate: soon\nTo: :;<\nSubject: Fans\n\n>From now on they whirr.\n"
    )
    content = MAILS["box.mbox"] + b"\n" + second
    path = save(tmp_path / name, gzip.compress(content) if name.endswith(".gz") else content)
    first, last = read_documents(path)
    assert (first.id, first.title) == ("1@example.org", "Café boiler")
    assert last == Document("2", "Fans", ("From now on they whirr.",))


LEAK = "The fertiliser tank in the cellar has leaked since May, and needs a new valve."
PARTS = "multipart/{}; boundary=b\n\n--b\n\n{}\n--b\nContent-Type: {}\n\n{}\n--b--"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (PARTS.format("alternative", "View as HTML.", "text/html", f"<p>{LEAK}"), LEAK),
        (
            PARTS.format("mixed", "See.", "message/rfc822", "Subject: Tank\n\nLeaks."),
            "See.\n\nTank\n\nLeaks.",
        ),
        (f"multipart/mixed; boundary=missing\n\n{LEAK}", LEAK),
        ("text/plain; format=flowed; delsp=yes\n\nferti \nliser  \ntank", "fertiliser tank"),
        ("text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nit=92s", "it’s"),
    ],
)
def test_no_part_of_a_mail_is_lost(tmp_path, content, text):
    [record] = read_records(save(tmp_path / "a.eml", f"Subject: Leak\nContent-Type: {content}\n"))
    assert record.source["text"] == text


def test_a_mailbox_is_split_only_where_headers_follow(tmp_path):
    body = "Open\nFrom noon to 5:30 in 2026\nonly"
    content = f"From a@b.org\nSubject: A\n\n{body}\n\nFrom a@b.org\nSubject: B\n\nShut\n"
    assert [one.source["text"] for one in read_records(save(tmp_path / "a.mbox", content))] == [body, "Shut"]


def parquet_file(**columns):
    content = io.BytesIO()
    parquet.write_table(pyarrow.table(columns), content)
    return content.getvalue()


def test_parquet_values_become_json(tmp_path):
    content = parquet_file(
        id=[7, 8],
        text=[b"Wind", b"Sun"],
        tags=[["a", "b"], None],
        day=[datetime(2026, 5, 4, 9, 14), None],
        price=[Decimal("1.5"), None],
        score=[float("nan"), 0.5],
        image=[{"bytes": b"\xff"}, None],
        __index_level_0__=[3, 4],
    )
    notes = Notes()
    first, second = read_records(save(tmp_path / "a.parquet", content), notes)
    assert first.source == {
        "id": 7,
        "text": "Wind",
        "tags": ["a", "b"],
        "day": "2026-05-04T09:14:00",
        "price": 1.5,
    }
    assert (second.id, second.source) == ("8", {"id": 8, "text": "Sun", "score": 0.5})
    assert "binary values in image" in notes.text


def test_parquet_without_its_extra_gives_the_command(tmp_path, monkeypatch):
    path = save(tmp_path / "a.parquet", parquet_file(text=["Wind"]))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install 'aboutness\[parquet\]'"):
        list(read_records(path))


@pytest.mark.parametrize(
    "content", [pdf(["Wind"]).encode(), parquet_file(text=["Wind"])], ids=["pdf", "parquet"]
)
def test_standard_input_is_known_by_its_first_bytes(tmp_path, monkeypatch, content):
    with save(tmp_path / "pipe", content).open() as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert [record.source["text"] for record in read_records("-")] == ["Wind"]


def test_a_mail_keeps_its_headline_and_every_recipient(tmp_path):
    headers = "Subject: News\nTo: a@example.org\nTo: b@example.org\nContent-Type: text/html"
    page = "<title>Flight cancelled</title><h1>Flight cancelled</h1><p>We are sorry."
    [record] = read_records(save(tmp_path / "a.eml", f"{headers}\n\n{page}\n"))
    assert record.source["text"] == "Flight cancelled\n\nWe are sorry."
    assert record.source["to"] == ["a@example.org", "b@example.org"]
