"""The commands around `enrich`."""

import json
import re
import subprocess
import sys

import pytest
from enriching import Meddling, abouts, alias, few, ours, owned, put, trace
from operating import move_alias, resize

from aboutness.engine.connection import path
from aboutness.engine.remove import remove
from aboutness.engine.rest.indices import own_indices
from aboutness.engine.status import status
from aboutness.errors import NotEnrichedError
from aboutness.ingest.enrich import enrich
from aboutness.ingest.preview import preview

STRANGE = {"title": "Glacier melt", "text": "Glacier melt threatens alpine reservoirs."}
FIRST, SECOND = list(few())[:2]


@pytest.mark.parametrize("copying", [False, True])
def test_status_counts_what_is_enriched_stale_and_missing(engine, make_index, new_name, copying):
    index = make_index(few())
    enrich(engine, index, in_place=not copying, into=new_name() if copying else None)
    engine.request("POST", path(index, "_update", FIRST), {"doc": STRANGE})
    engine.request("POST", path(index, "_update", SECOND), {"doc": {"views": 1}})
    put(engine, index, "new", STRANGE)
    found = status(engine, index)
    assert (found.documents, found.enriched, found.stale, found.missing, found.lag) == (25, 23, 1, 1, 3)
    assert found.drift is None
    enrich(engine, index)
    found = status(engine, index)
    assert (found.enriched, found.stale, found.missing, found.lag, found.drift_documents) == (25, 0, 0, 0, 2)
    assert found.drift > 0.3


@pytest.mark.parametrize("copying", [False, True])
def test_a_deletion_does_not_hide_a_new_document_from_status(engine, make_index, new_name, copying):
    index = make_index(few())
    enrich(engine, index, in_place=not copying, into=new_name() if copying else None)
    engine.request("DELETE", path(index, "_doc", FIRST))
    put(engine, index, "new", STRANGE)
    found = status(engine, index)
    assert (found.documents, found.enriched, found.stale, found.missing) == (24, 23, 0, 1)


def test_status_advises_a_command_that_catches_up(engine, run, make_index, new_name):
    def advised(name):
        [arguments] = re.findall("run `aboutness enrich (.*)`", run("status", name, code=0).stdout)
        run("enrich", *arguments.split(), code=0)
        assert status(engine, name).lag == 0
        return arguments

    index, copy = make_index(few()), new_name()
    enrich(engine, index, into=copy)
    put(engine, index, "a", STRANGE)
    assert advised(index) == copy
    engine.request("DELETE", path(copy))
    assert advised(index) == f"{index} --into {copy}"

    enrich(engine, index, in_place=True)
    whole, part = alias(engine, new_name(), index), new_name()
    alias(engine, part, index, filter={"match": {"title": "glacier"}})
    put(engine, index, "b", STRANGE)
    assert advised(whole) == whole
    put(engine, index, "c", STRANGE)
    assert re.findall("`(.*)`", run("status", part, code=0).stdout) == [f"aboutness enrich {index}"]

    move_alias(engine, whole, index, resize(engine, "clone", index, new_name(), 1))
    assert advised(whole) == f"{whole} --in-place"


def test_status_names_what_was_skipped_and_needs_no_numpy(engine, engine_url, run, make_index):
    index = make_index(few())
    put(engine, index, "pi", b'{"text": "Wheat", "pi": 3.14159265358979323846264}')
    assert "is not enriched" in run("status", index, code=1).stderr
    enrich(engine, index, in_place=True)
    assert "1 skipped: an update would change" in run("status", index, code=0).stdout
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "aboutness",
        "status",
        index,
        "--json",
        "--url",
        engine_url,
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["reasons"][0]["examples"] == ["pi"]
    assert "aboutness.engine.status" in result.stderr and "numpy" not in result.stderr


def test_preview_only_reads_and_shows_what_enrich_writes(engine, engine_url, run, make_index):
    index, watched = make_index(few()), Meddling(engine_url)
    shown = preview(watched, index, 3)
    assert all(method == "GET" or route.endswith("_search") for method, route, _ in watched.requests)
    enrich(engine, index, in_place=True)
    written = abouts(engine, index)
    assert len(shown.abouts) == 3
    assert shown.abouts == [written[document.id] for document in shown.documents]
    (entry,) = json.loads(
        run("preview", index, "--query", f"_id:{FIRST}", "--top", 2, "--json", code=0).stdout
    )
    assert entry["about"]["keyphrases"] == written[FIRST]["keyphrases"][:2]
    assert written[FIRST]["keyphrases"][0] in run("preview", index, "--query", f"_id:{FIRST}", code=0).stdout


def test_json_can_hold_half_an_emoji(run, make_index):
    index = make_index([STRANGE | {"title": "Glacier \ud83d"}])
    assert json.loads(run("preview", index, "--json", code=0).stdout)[0]["title"] == "Glacier \ud83d"


def test_remove_asks_then_undoes_and_can_be_redone(engine, run, make_index):
    index = make_index(few())
    assert "nothing to remove" in run("remove", index, "--yes", code=1).stderr
    enrich(engine, index, in_place=True)
    run("remove", index, input="n\n", code=1)
    assert all(abouts(engine, index).values())
    assert "Cleared 24" in run("remove", index, input="y\n", code=0).stdout
    assert not any(abouts(engine, index).values())
    assert (owned(engine, index), ours(engine, index)) == (few(), [])
    assert enrich(engine, index, in_place=True).written == 24


def test_remove_deletes_a_copy_only_when_it_is_named(engine, run, make_index, new_name):
    index, copy = make_index(few()), new_name()
    before = trace(engine, index)
    enrich(engine, index, into=copy)
    assert f"the model of {copy}?" in run("remove", index, input="n\n", code=1).stderr
    assert remove(engine, index).kept_copies == [copy]
    assert (owned(engine, copy), ours(engine, copy)) == (few(), [])
    assert remove(engine, alias(engine, new_name(), copy)).deleted_copy is None
    assert remove(engine, copy).deleted_copy == copy
    assert (own_indices(engine, f"{copy}*"), trace(engine, index)) == ([], before)


def test_remove_leaves_an_about_that_is_not_ours(engine, make_index):
    index = make_index([{"about": {"labels": ["theirs"]}}])
    with pytest.raises(NotEnrichedError):
        remove(engine, index)
    assert abouts(engine, index) == {"0": {"labels": ["theirs"]}}


def test_remove_finds_the_model_of_a_deleted_index(engine, make_index):
    index = make_index(few())
    enrich(engine, index, in_place=True)
    engine.request("DELETE", path(index))
    assert (remove(engine, index).models, ours(engine, index)) == (1, [])
