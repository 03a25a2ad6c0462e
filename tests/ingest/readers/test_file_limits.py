"""Input past a stated limit is refused in little memory and time, and input within it is read."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest
from saving import json_lines, save, workbook

from aboutness.ingest.readers import read_documents
from aboutness.mappings.limits import DOCUMENT_CHARACTERS, NESTING

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from aboutness.errors import InputError
from aboutness.ingest.readers import read_curation, read_documents
path = sys.argv[1]
try:
    print(read_curation(thesaurus=path) if path.endswith((".ttl", ".rdf")) else list(read_documents(path)))
except InputError as error:
    print(error)
"""
ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
SHEET = "xl/worksheets/sheet1.xml"


def gigabytes(start, filler):
    return gzip.compress(start) + gzip.compress(filler * (10_000_000 // len(filler))) * 300


def rdf(declarations, label):
    return (
        f'<!DOCTYPE r:RDF [{declarations}]><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        f'xmlns="http://www.w3.org/2004/02/skos/core#"><Concept><prefLabel>{label}</prefLabel></Concept></r:RDF>'
    )


def altered_workbook(old, new):
    content = io.BytesIO()
    original = zipfile.ZipFile(io.BytesIO(workbook(Sheet=[["text"], ["Wind"]])))
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as altered:
        for name in original.namelist():
            altered.writestr(
                name, original.read(name).replace(old, new) if name == SHEET else original.read(name)
            )
    return content.getvalue()


def too_long():
    return "word " * (DOCUMENT_CHARACTERS // 5 + 1)


PAST_A_LIMIT = {
    "bomb.jsonl.gz": (lambda: gigabytes(b'{"text": "', b"a"), "unpacks to over"),
    "bomb.csv.gz": (lambda: gigabytes(b"text\n", b"\n"), "unpacks to over"),
    "bomb.ttl": (lambda: gigabytes(b"", b" "), "unpacks to over"),
    "bomb.xlsx": (
        lambda: altered_workbook(b"<sheetData>", b"<sheetData>" + b" " * 40_000_000),
        "unpacks to over",
    ),
    "far.xlsx": (lambda: altered_workbook(b'<row r="2"', b'<row r="9999999999"'), "rows a sheet"),
    "entities.xlsx": (
        lambda: altered_workbook(b"<worksheet", f"<!DOCTYPE w [{ENTITIES}]><worksheet".encode()),
        "not a readable workbook",
    ),
    "long.jsonl": (lambda: f'{{"text": "a"}}\n{{"text": "{too_long()}"}}', "line 2: over the limit"),
    "long.csv": (lambda: f'text\n"{too_long().replace("d w", chr(10) * 3)}"', "line 2: over the limit"),
    "long.md": (too_long, "over the limit"),
    "wide.csv": (lambda: "id,text\n" + "," * 1_000_000, "line 2: over the limit of 16,384 columns"),
    "deep.json": (lambda: "[" * 1_000_000, "nested deeper"),
    "deep.jsonl": (lambda: '{"a":' * (NESTING + 1) + "1" + "}" * (NESTING + 1), "line 1: nested deeper"),
    "digits.jsonl": (lambda: '{"n": ' + "9" * 900_000 + "}", "too many digits"),
    "deep.ttl": (lambda: "<a> <b> " + "[ <b> " * 100_000, "nested too deeply"),
    "entities.rdf": (lambda: rdf(ENTITIES, "&e10;"), "amplification"),
}


def read_capped(path):
    return subprocess.run(
        [sys.executable, "-c", CAPPED, path], capture_output=True, text=True, check=True
    ).stdout


capped = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")


@capped
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(tmp_path, name):
    content, cause = PAST_A_LIMIT[name]
    message = read_capped(save(tmp_path / name, content()))
    assert name in message
    assert cause in message


@capped
def test_a_vocabulary_cannot_pull_in_another_file(tmp_path):
    other = save(tmp_path / "other.txt", "private words")
    message = read_capped(save(tmp_path / "a.rdf", rdf(f'<!ENTITY e SYSTEM "{other.as_uri()}">', "&e;")))
    assert "not valid RDF" in message
    assert "private" not in message


def test_a_million_words_are_well_inside(tmp_path):
    text = "considerable " * 1_000_000
    [document] = read_documents(save(tmp_path / "a.jsonl", json_lines([{"text": text}])))
    assert document.texts == (text,)
