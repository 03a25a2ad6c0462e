"""Loading files loses no row, and neither overwrites nor doubles a document unasked."""

import json

import pytest
from saving import json_lines, save

from aboutness.engine.connection import path
from aboutness.errors import InputError
from aboutness.ingest.load import load, load_records


@pytest.fixture
def stored(engine):
    def stored(index):
        hits = engine.search(index, {"size": 2000})["hits"]["hits"]
        assert len({hit["_id"] for hit in hits}) == len(hits)
        return {hit["_id"]: hit["_source"] for hit in hits}

    return stored


def test_a_new_index_gets_a_mapping_that_suits_the_files(run, engine, new_name, stored, tmp_path):
    index = new_name()
    first = {"id": 1, "title": "Wind", "text": "Farms.", "labels": ["clean energy"], "day": "2024-02-01"}
    first |= {"score": 1, "meta": {"story": "one two three four five six", "open": True}}
    sources = [first, {"id": "b", "text": "Tides.", "score": 2.5}]
    file = save(tmp_path / "a.jsonl", json_lines(sources))
    assert run("load", index, file, "--shards", 2, code=0).stdout == f"{index}: 2 added.\n"
    assert stored(index) == {"1": sources[0], "b": sources[1]}
    fields = engine.request("GET", path(index, "_field_caps"), params={"fields": "*"})["fields"]
    assert {name: next(iter(kinds)) for name, kinds in fields.items() if name[0] != "_"} == {
        **dict.fromkeys(["title", "text", "meta.story"], "text"),
        **dict.fromkeys(["id", "labels"], "keyword"),
        **{"day": "date", "score": "double", "meta": "object", "meta.open": "boolean"},
    }
    assert engine.request("GET", path(index, "_count"))["_shards"]["total"] == 2
    assert load_records(engine, index, [{"text": "Later.", "day": "n/a", "score": "n/a"}]).added == 1


def test_repeated_ids_and_rows_are_all_kept_once(run, new_name, stored, tmp_path):
    index = new_name()
    file = save(tmp_path / "a.csv", f"id,text\n7,a\n7,b\n7#2,c\n,same\n,same\n{'x' * 600},long\n")
    assert (
        "a.csv, line 3: the id 7 is used again, so this one is 7#2" in run("load", index, file, code=0).stderr
    )
    before = stored(index)
    assert sorted(source["text"] for source in before.values()) == ["a", "b", "c", "long", "same", "same"]
    assert before["7#2"] == {"id": "7", "text": "b"}
    assert run("load", index, file, code=0).stdout == f"{index}: 0 added, 6 already there.\n"
    assert stored(index) == before


def test_a_stored_document_is_overwritten_only_when_asked(run, make_index, stored):
    owned = {"1": {"id": "1", "text": "theirs"}, "2": {"id": "2", "text": "same", "about": {"coherence": 1}}}
    index = make_index(owned)
    rows = "id,text\n1,ours\n2,same\n3,new\n"
    result = run("load", index, "-", input=rows, code=1)
    assert "standard input, line 2" in result.stderr
    assert "--replace" in result.stderr
    assert "1 added, 1 already there, 1 not loaded" in result.stdout
    assert stored(index) == owned | {"3": {"id": "3", "text": "new"}}
    summary = json.loads(run("load", index, "-", "--replace", "--json", input=rows, code=0).stdout)
    assert (summary["replaced"], summary["unchanged"]) == (1, 2)
    assert stored(index)["1"]["text"] == "ours"
    assert stored(index)["2"] == owned["2"]


def test_an_id_is_found_behind_an_alias_under_routing_or_not_yet_refreshed(
    engine, make_index, new_name, stored
):
    alias = new_name()
    old, new = (
        make_index([], settings={"number_of_shards": 3}),
        make_index([], settings={"refresh_interval": -1}),
    )
    for index in (old, new):
        engine.request("PUT", path(index, "_alias", alias), {"is_write_index": index == new})
    engine.request("PUT", path(old, "_doc", "1"), {"text": "old"}, params={"routing": "x", "refresh": True})
    engine.request("PUT", path(new, "_doc", "2"), {"text": "recent"})
    records = [{"_id": "1", "text": "ours"}, {"_id": "2", "text": "recent"}]
    assert str(load_records(engine, alias, records)) == "0 added, 1 already there, 1 not loaded"
    assert load_records(engine, alias, records, replace=True).replaced == 1
    assert stored(alias) == {"1": {"text": "ours"}, "2": {"text": "recent"}}


def test_a_row_that_the_engine_refuses_is_reported_and_stops_nothing(engine, new_name, stored, tmp_path):
    index = new_name()
    sources = [{"id": "1", "by": "Ann"}, {"id": "2", "by": {"name": "Bo"}}, {"id": "3", "": 1}, {"id": "4"}]
    loaded = load(engine, index, save(tmp_path / "a.jsonl", json_lines(sources)))
    assert set(stored(index)) == {"1", "4"}
    assert loaded.failed == 2
    assert "a.jsonl, line 2: the engine refused it" in loaded.problems[0]


def test_a_file_that_breaks_midway_can_be_mended_and_loaded_again(engine, new_name, stored, tmp_path):
    index = new_name()
    good = json_lines({"text": f"row {n}"} for n in range(1200))
    with pytest.raises(InputError, match=r"(?s)line 1201: not valid JSON.*So far: 1,000 added"):
        load(engine, index, save(tmp_path / "a.jsonl", good + "{oops}\n"))
    assert str(load(engine, index, save(tmp_path / "b.jsonl", good))) == "200 added, 1,000 already there"
    assert len(stored(index)) == 1200


def test_unreadable_input_creates_no_index(run, engine, new_name, tmp_path):
    index = new_name()
    assert "no file or folder" in run("load", index, tmp_path / "absent.csv", code=1).stderr
    assert engine.request("GET", path(f"{index}*")) == {}


def test_a_field_of_the_users_own_called_about_is_compared_too(engine, make_index):
    index = make_index([{"id": "1", "about": "old"}])
    assert load_records(engine, index, [{"id": "1", "about": "new"}]).failed == 1


def test_a_pattern_is_refused(engine, make_index, stored):
    index = make_index([{"id": "1", "text": "theirs"}])
    with pytest.raises(InputError, match="several indices"):
        load_records(engine, f"{index}*", [{"id": "1", "text": "ours"}], replace=True)
    assert stored(index)["1"]["text"] == "theirs"


def test_a_bulk_file_keeps_its_ids_and_its_deletions_are_not_documents(engine, new_name, stored, tmp_path):
    index, file = new_name(), tmp_path / "bulk.ndjson"
    file.write_text('{"index": {"_id": 0}}\n{"text": "Oil prices"}\n')
    load(engine, index, file)
    file.write_text('{"delete": {"_id": "0"}}\n')
    with pytest.raises(InputError, match="line 1: a bulk delete"):
        load(engine, index, file)
    assert list(stored(index)) == ["0"]


def test_a_kibana_export_loads_as_the_documents_it_came_from(run, new_name, stored, tmp_path):
    export = """\
"@timestamp",_id,_ignored,_index,_score,tags,"tags.keyword",text,title,"title.keyword","team.keyword"
"May 4, 2026 @ 09:14:00.000",a1," - ",news," - ","wind, sun","wind, sun",Farms grow.,Wind,Wind,north
"May 5, 2026 @ 09:14:00.000",a2,"text.keyword",news,1.0,-,-,Pumps hum.,"(empty)",-,-
"""
    index = new_name()
    run("load", index, save(tmp_path / "Untitled discover search.csv", export), code=0)
    first = {"tags": ["wind", "sun"], "text": "Farms grow.", "title": "Wind", "team": "north"}
    assert stored(index) == {
        "a1": {"@timestamp": "2026-05-04T09:14:00", **first},
        "a2": {"@timestamp": "2026-05-05T09:14:00", "text": "Pumps hum."},
    }


def test_a_dump_keeps_its_routing(engine, new_name, tmp_path):
    lines = [
        {"_index": "old", "_id": "1", "_score": 1, "_routing": "acme", "_source": {"text": "Wind"}},
        *({"index": {"_id": "2", "routing": "zeta"}}, {"text": "Sun"}),
        {"_index": "old", "_id": "3", "_source": {"text": "Coal"}},
    ]
    index, dump = new_name(), save(tmp_path / "dump.json", json_lines(lines))
    assert load(engine, index, dump, shards=3).added == load(engine, index, dump).unchanged == 3
    hits = engine.search(index, {})["hits"]["hits"]
    assert {hit["_id"]: hit.get("_routing") for hit in hits} == {"1": "acme", "2": "zeta", "3": None}
    assert engine.request("GET", path(index, "_doc", "1"), params={"routing": "acme"})["found"]
