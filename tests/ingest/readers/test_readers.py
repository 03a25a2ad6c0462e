"""Files as people save them give the same documents as clean ones, or a message that says why not."""

import csv
import gzip
import json
import os
import sys
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from saving import Notes, json_lines, save, table, workbook

from aboutness.errors import InputError
from aboutness.ingest.readers import files, read_documents, read_records
from aboutness.mappings.document import Document

SOURCES = [
    {
        "id": "007",
        "title": "Café prices rise",
        "text": 'Coffee, tea; and "cocoa" cost more.\nIt’s a problem.',
    },
    {"id": "b2", "title": "Wind farms", "text": "Offshore wind farms grow, says a report from Zürich."},
    {"id": "3", "title": "Heat pumps", "text": "Heat pumps hum."},
]
DOCUMENTS = [Document(source["id"], source["title"], (source["text"],)) for source in SOURCES]
ROWS = [list(SOURCES[0]), *(list(source.values()) for source in SOURCES)]


SAME = {
    "commas.csv": table(ROWS),
    "semicolons.csv": table(ROWS, delimiter=";"),
    "tabs.CSV": table(ROWS, delimiter="\t"),
    "bars.csv": table(ROWS, delimiter="|"),
    "quoted.tsv": table(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "declared.csv": "sep=;\n" + table(ROWS, delimiter=";"),
    "bom.csv": table(ROWS).encode("utf-8-sig"),
    "crlf.csv": table(ROWS).replace("\n", "\r\n"),
    "cr.csv": table(ROWS).replace("\n", "\r"),
    "windows.csv": table(ROWS).encode("cp1252"),
    "unicode-text.txt": table(ROWS, delimiter="\t").encode("utf-16"),
    "no-bom.csv": table(ROWS).encode("utf-16-le"),
    "header.csv": table([[" ID", "Title ", "TEXT"], *ROWS[1:]]),
    "empty-rows.csv": table([[], ROWS[0], ROWS[1], ["", "", ""], [" "], *ROWS[2:], []]),
    "titled.csv": table([["Export, March"], ["Title", "All news"], [], *ROWS], delimiter=";"),
    "fenced.csv": f"```csv\n{table(ROWS)}```\n",
    "trailing.csv": table([[*row, ""] for row in ROWS]),
    "pandas.csv": table([["", *ROWS[0]], *([n, *row] for n, row in enumerate(ROWS[1:]))]),
    "packed.csv.gz": gzip.compress(table(ROWS).encode()),
    "lines.jsonl": json_lines(SOURCES),
    "lines.json": "\n" + json_lines(SOURCES).replace("\n", "\r\n\r\n"),
    "powershell.jsonl": json_lines(SOURCES).encode("utf-16"),
    "packed.jsonl": gzip.compress(json_lines(SOURCES).encode()),
    "array.json": json.dumps(SOURCES).encode("utf-8-sig"),
    "array.jsonl": json.dumps(SOURCES, indent=2),
    "jq.json": "\n".join(json.dumps(source, indent=2) for source in SOURCES),
    "wrapped.json": json.dumps({"count": 3, "data": SOURCES}),
    "reply.json": json.dumps(
        {"hits": {"hits": [{"_id": s["id"], "_source": s | {"id": 0}} for s in SOURCES]}}
    ),
    "bulk.ndjson": json_lines(v for s in SOURCES for v in ({"index": {"_id": s["id"]}}, s | {"id": 0})),
    "mongo.json": json_lines(s | {"id": 0, "_id": {"$oid": s["id"]}} for s in SOURCES),
    "no-extension": json_lines(SOURCES),
    "book.xlsx": workbook(Cover=[["Made in March"]], News=[["All news"], [], *ROWS[:3], [3.0, *ROWS[3][1:]]]),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_documents(tmp_path, name):
    assert list(read_documents(save(tmp_path / name, SAME[name]))) == DOCUMENTS


@pytest.mark.parametrize("name", ["tabs.CSV", "packed.jsonl"])
def test_standard_input(tmp_path, monkeypatch, name):
    with save(tmp_path / name, SAME[name]).open() as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert list(read_documents("-")) == DOCUMENTS


BROKEN = {
    "wide.csv": ("id,text\n1,fine\n2,one, two\n", "line 3: 3 cells under a header of 2"),
    "open.csv": ('id,text\n1,"a\nb"\n2,"never closed\n3,more\n', "line 4: a quoted cell does not end"),
    "open.tsv": ('id\ttext\n1\t"fine"\n2\t"never closed\n3\tmore\n', "line 3: a quoted cell does not end"),
    "twice.csv": ("id,Text,text\n1,a,b\n", "line 1: two columns are named 'text'"),
    "bare.csv": ("1,Wind farms grow.\n2,Heat pumps hum.\n", "line 1: this looks like data, not a header"),
    "bad.jsonl": ('{"text": "a"}\n\n{"text": b}\n{"text": "c"}\n', "line 3: not valid JSON"),
    "cut.jsonl": ('{"text": "a"}\n{"text": "b', "line 2: not valid JSON"),
    "cut.json": ('[\n{"text": "a"},\n{"text": "b"}', "line 3: the array of line 1 never ends"),
    "numbers.json": ("[\n1, 2]", "line 2: not a document"),
    "cut.jsonl.gz": (gzip.compress(json_lines(SOURCES).encode())[:-20], "damaged or cut short"),
    "fake.xlsx": ("id,text\n", "not a readable workbook"),
    "paper.pdf": ("%PDF-1.4", "not a readable PDF"),
    "letter.docx": ("Dear Ann", "not a readable Word file"),
    "rows.parquet": ("PAR1", "not a readable Parquet file"),
    "note.eml": ("Dear Ann", "not a mail"),
    "notes.mbox": ("Dear Ann", "not an mbox"),
    "old.doc": ("Dear Ann", ".doc files are not read"),
    "picture.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not utf-8 text"),
    "two.csv": ("id,a,b\n1,one two three four five six,one two three four five six\n", "--text-field: a, b"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_with_the_line_and_cause(tmp_path, name):
    content, cause = BROKEN[name]
    with pytest.raises(InputError) as raised:
        list(read_documents(save(tmp_path / name, content)))
    assert name in str(raised.value)
    assert cause in str(raised.value)


def test_missing_and_empty_input(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        list(read_records(tmp_path / "absent.csv"))
    with pytest.raises(InputError, match="Found no documents"):
        list(read_records([save(tmp_path / "empty.jsonl", ""), save(tmp_path / "header.csv", "id,text\n")]))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_after_megabytes(tmp_path, encoding):
    content = "id,text\n1," + "plain words " * 300_000 + "\n2,Le café est déjà très cher\n"
    long, accented = read_documents(save(tmp_path / "late.csv", content.encode(encoding)))
    assert len(long.texts[0].split()) == 600_000
    assert accented.texts == ("Le café est déjà très cher",)


def test_a_first_cell_of_megabytes_and_many_lines(tmp_path):
    text = "One line, of many\n" * 150_000 + "End"
    [document] = read_documents(save(tmp_path / "a.csv", table([["text"], [text]])))
    assert document.texts == (text,)


@pytest.mark.parametrize(
    "start", ['<meta charset="iso-8859-1">', "# coding: latin-1", "GIF89a", "~{ab~} +AGE-"]
)
def test_utf8_is_not_misread_whatever_it_quotes(tmp_path, start):
    [document] = read_documents(save(tmp_path / "a.txt", f"{start} café"))
    assert document.texts == (f"{start} café",)


CELL = st.text(st.characters(codec="utf-8", exclude_characters="\r\0"), min_size=1).map(lambda s: f"a{s}z")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(CELL, min_size=1, max_size=5), st.sampled_from(",;\t"), st.integers(40, 90))
def test_any_utf8_survives_wherever_blocks_end(tmp_path_factory, texts, separator, block):
    folder = tmp_path_factory.mktemp("any")
    rows = [["id", "text"], *enumerate(texts)]
    (folder / "a.csv").write_bytes(table(rows, delimiter=separator).encode())
    (folder / "b.json").write_text(json.dumps([{"text": text, "n": -1.5e10, "ok": False} for text in texts]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_BLOCK", block)
        assert [record.source["text"] for record in read_records(folder)] == texts * 2


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nWind, sun\nCoal, oil\n", ["Wind, sun", "Coal, oil"]),
        ('id\ttext\n1\t"Yes," she said\n2\tNo\n', ['"Yes," she said', "No"]),
        ("kind,words\nimage,a b c d e f\ntext,g h i j k l\n", ["a b c d e f", "g h i j k l"]),
        (
            "Report\n\nnr;meldung\n1;a, b, c, d, e, f\n2;g, h, i, j, k, l\n",
            ["a, b, c, d, e, f", "g, h, i, j, k, l"],
        ),
        ("id,text\n1,padded\0\n", ["padded\0"]),
    ],
)
def test_tables_that_could_be_misread(tmp_path, content, texts):
    assert [document.texts[0] for document in read_documents(save(tmp_path / "a.csv", content))] == texts


def test_cells_stay_text_and_lists_are_split(tmp_path):
    rows = [["ID", "Body Text", "Tags", "Day"], [12.0, "Wind", "a; b|e\u0301", datetime(2024, 2, 1), "aside"]]
    [record] = read_records(save(tmp_path / "a.xlsx", workbook(Sheet=rows)))
    expected = {"id": "12", "body_text": "Wind", "tags": ["a", "b", "é"], "day": "2024-02-01"}
    assert record.source == expected | {"column_5": "aside"}


def test_a_list_as_pandas_writes_it(tmp_path):
    path = save(tmp_path / "a.csv", table([["text", "labels"], ["Wind", ["a, b", "it's"]], ["Sun", []]]))
    assert [record.source["labels"] for record in read_records(path)] == [["a, b", "it's"], []]


def test_a_cell_that_only_looks_like_a_list_is_kept_whole(tmp_path):
    path = save(tmp_path / "a.csv", table([["text", "labels"], ["Wind", '["a" b]'], ["Sun", "['a', 7]"]]))
    assert [record.source["labels"] for record in read_records(path)] == [['["a" b]'], ["['a', 7]"]]


def test_prose_that_begins_like_a_header_is_one_document(tmp_path):
    text = "Summary, findings\nWind, sun, and tides."
    assert list(read_documents(save(tmp_path / "a.txt", text))) == [Document("a.txt", "", (text,))]


def test_values_that_an_engine_refuses_are_made_storable(tmp_path):
    [record] = read_records(
        save(tmp_path / "a.jsonl", r'{"text": "cut \ud83d", "score": NaN, "n": 99999999999999999999}')
    )
    assert record.source == {"text": "cut \ufffd", "score": None, "n": "99999999999999999999"}


@pytest.mark.parametrize(
    ("source", "title", "texts"),
    [
        ({"title": "T", "text": "X", "split": "test", "keyphrases": ["a b c d e f g"]}, "T", ("X",)),
        ({"Headline": "T", "abstract": "A", "Body": "B"}, "T", ("B", "A")),
        ({"page": {"title": "T", "content": ["A", "B"]}}, "T", ("A", "B")),
        ({"reviewText": "X", "user": "ann"}, "", ("X",)),
        ({"story": "one two three four five six", "by": "Ann Lee"}, "", ("one two three four five six",)),
        ({"title": "Only a title", "by": "Ann Lee"}, "", ("Only a title",)),
    ],
)
def test_fields_are_chosen_as_a_reader_would(tmp_path, source, title, texts):
    assert list(read_documents(save(tmp_path / "a.jsonl", json_lines([source])))) == [
        Document("1", title, texts)
    ]


def test_fields_may_be_named_in_any_case(tmp_path):
    path = save(tmp_path / "a.csv", "Name,Long Story,text,Kind\nT,X,no,news\n")
    documents = read_documents(path, "Name", ["Long Story"], label_field="Kind")
    assert list(documents) == [Document("1", "T", ("X",), ("news",))]
    with pytest.raises(InputError, match=r"no field 'body'. They have: name, long_story, text, kind"):
        list(read_documents(path, text_fields=["body"]))


def test_the_title_can_be_left_out(tmp_path):
    assert list(read_documents(save(tmp_path / "a.csv", "title,text\nT,X\n"), "")) == [
        Document("1", "", ("X",))
    ]


def test_every_row_is_kept_and_doubts_are_reported(tmp_path):
    notes = Notes()
    path = save(tmp_path / "a.csv", "Export\nid,title,text\n1,A,a\n1,B,b\n2\n")
    assert [document.id for document in read_documents(path, progress=notes)] == ["1", "1", "2"]
    assert "the title from title and the text from text" in notes.text
    for said in ("2: taken as the header", "4: the id is used again", "5: fewer cells", "5: no text"):
        assert f"a.csv, line {said}" in notes.text


def test_a_folder(tmp_path):
    page = "<title>Tidal &amp; wave</title><nav>Log in</nav><p>Tidal&nbsp;<b>power</b>\ngrows.<p>Fast."
    page += "<script>track()</script>"
    save(tmp_path / "a [copy] 话.HTML", page)
    save(tmp_path / "energy/b.md", "---\ntitle: 'Wind'\ndate: 2024\n---\n# Wind\n\nFarms grow.")
    save(tmp_path / "energy/c.md", "# Heat\nPumps hum.")
    save(tmp_path / "mail.html", "<title>Mail</title><pre>Only this.</pre>")
    save(tmp_path / "old/10231", "Le café est très cher.".encode("cp1252"))
    strays = {".DS_Store": b"\0", "logo.png": b"\x89PNG", "core.txt": bytes(range(256)), "empty.txt": " "}
    strays["sizes.csv"] = "file,bytes\na,1\n"
    for name, content in strays.items():
        save(tmp_path / name, content)
    notes = Notes()
    assert list(read_documents(tmp_path, progress=notes)) == [
        Document("a [copy] 话.HTML", "Tidal & wave", ("Tidal power grows.\n\nFast.",)),
        Document("energy/b.md", "Wind", ("Farms grow.",)),
        Document("energy/c.md", "Heat", ("Pumps hum.",)),
        Document("mail.html", "Mail", ("Only this.",)),
        Document("old/10231", "", ("Le café est très cher.",)),
    ]
    assert all(f"Skipped {tmp_path / name}" in notes.text for name in strays)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_a_folder_with_a_loop_a_pipe_and_a_name_that_is_not_text(tmp_path):
    save(tmp_path / os.fsdecode(b"caf\xe9.txt"), "Coffee")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    assert [record.id for record in read_records(tmp_path)] == ["caf\\xe9.txt"]


@pytest.mark.parametrize(
    ("front", "title"),
    [
        ("title: >-\n  Wind\n  farms\n\n# A comment\ntags:\n- wind\nog:image: a.png", "Wind farms"),
        ("Author: Ann\ntags: [\n  wind\n]", ""),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "  \n"])
def test_front_matter_as_yaml_allows_it(tmp_path, front, title, line_end):
    text = f"---\n{front}\n---\nThey grow.".replace("\n", line_end)
    [record] = read_records(save(tmp_path / "a.md", text))
    assert record.source == {"title": title, "text": "They grow."}


def test_text_between_two_rules_is_no_front_matter(tmp_path):
    text = "---\nWarning: a draft.\n\nWind farms grow.\n\n---\n\nHeat pumps hum."
    [record] = read_records(save(tmp_path / "a.md", text))
    assert record.source["text"] == text


def test_an_empty_id_does_not_hide_another(tmp_path):
    sources = [{"_id": "", "id": 0, "text": "Wind"}, {"id": None, "doc_id": "8", "text": "Sun"}]
    assert [one.id for one in read_records(save(tmp_path / "a.jsonl", json_lines(sources)))] == ["0", "8"]


def test_a_lone_object_with_the_named_text_is_not_unwrapped(tmp_path):
    file = save(
        tmp_path / "a.jsonl", json_lines([{"id": "1", "story": "Wind", "authors": [{"name": "Ann"}]}])
    )
    assert list(read_documents(file, text_fields=["story"])) == [Document("1", "", ("Wind",))]
