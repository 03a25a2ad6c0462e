"""What an earlier release stored opens whole, and gives the fields that it gave then."""

import io
import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict

import numpy as np
import pytest
from enriching import Meddling, abouts, put, sources, trace
from recordings import KINDS, recording, restore, stored_groups

from aboutness.engine.connection import path
from aboutness.engine.state.migrations import UnreadablePart, migrate_parts
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.errors import EngineError, InputError
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.mappings import FORMAT, settings
from aboutness.mappings.analysis import REVISIONS
from aboutness.mappings.document import Document
from aboutness.mappings.parts import VERSIONS
from aboutness.mappings.settings import Curation, Entry, Settings
from aboutness.plugin import Classes, Collection

# The probes, by position, that a later release means to analyse differently. Only these may differ, and the
# others must still notice every change that the tests at the end of this file make.
REANALYSED = {1, 4, 5, 6, 7, 10, 11, 14, 19, 20, 26, 28, 32, 33, 36, 39, 40, 42}

READ = Settings("title", ("text",), "labels", language="en")
SETTINGS = {
    "ranker": READ.changed(
        learn_from="keywords",
        top=12,
        extra_fields=("title_words", "first_sentence_words", "domain_terms"),
        curation=Curation(
            ("soil erosion",),
            (("agriculture ministry", "Ministry of Agriculture"), ("heart attack", "myocardial infarction")),
            (Entry("energy", id="e"), Entry("solar energy", ("solar power",), ("energy",), "e1")),
            ceiling=0.7,
        ),
    ),
    "papers": READ.changed(keyphrases="basic", vocabulary="tf-df", parameters={"tf-df": 0.02}),
}


def differences(enricher, recorded):
    """Each recorded field of a probe that is now another. A field that is new is none."""
    probes = [(n, probe) for n, probe in enumerate(recorded["probes"]) if n not in REANALYSED]
    found = enricher.describe([Document.from_source("", probe["source"], READ) for _, probe in probes])
    return [
        (n, field, value, about.get(field))
        for (n, probe), about in zip(probes, found, strict=True)
        for field, value in probe["about"].items()
        if about.get(field) != value
    ]


def stored_format(store):
    return store.engine.request("GET", path(store.name, "_doc", "state"))["_source"]["format"]


@pytest.fixture
def restored(engine, new_name):
    return lambda kind="ranker": Store(engine, restore(engine, recording(kind), new_name()))


@pytest.mark.parametrize("kind", KINDS)
def test_reading_gives_everything_and_writes_nothing(engine, restored, kind):
    store, recorded = restored(kind), recording(kind)
    before = trace(engine, store.name)
    assert store.settings() == SETTINGS[kind]
    assert differences(Enricher.load(engine, store.index), recorded) == []
    concepts = map(asdict, Collection(engine, store.index).concepts())
    for concept, then in zip(concepts, recorded["concepts"], strict=True):
        assert concept.items() >= then.items()
    for label, query in recorded["class_queries"].items():
        assert json.loads(json.dumps(Classes(engine, store.index).query(label))) == query
    found = status(engine, store.index)
    assert (found.documents, found.enriched, found.lag, found.fitted_on) == (120, 120, 0, 120)
    assert trace(engine, store.name) == before


def test_a_search_application_migrates_without_the_language_tools(engine_url, restored):
    script = (
        "import sys; from aboutness.plugin import Classes, Collection, Engine\n"
        f"engine, index = Engine({engine_url!r}), {restored().index!r}\n"
        "assert Collection(engine, index).search(Classes(engine, index).query('sport')).facets['concept']\n"
        "assert not {'aboutness.ingest', 'spacy', 'nltk', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_writer_stores_the_new_format_and_redoes_nothing(engine, restored, kind):
    store, recorded = restored(kind), recording(kind)
    version, parts = store.read_all()
    before, probe = abouts(engine, store.index), recorded["probes"][0]
    put(engine, store.state()["source"], "new", probe["source"])
    summary = enrich(engine, store.index, workers=1)
    assert (summary.fitted, summary.written) == (False, 1)
    after = abouts(engine, store.index)
    assert after.pop("new")["keyphrases"] == probe["about"]["keyphrases"]
    assert after == before
    state = (store := Store(engine, store.index)).state()
    assert (stored_format(store), store.read_all()) == (FORMAT, (version, parts))
    assert state["part_versions"] == {name: VERSIONS[name] for name in parts}
    named = {id for group in state["groups"].values() for ids in group.values() for id in ids}
    assert set(sources(engine, store.name)) == named | {"state"}


def test_a_migration_that_is_cut_short_loses_nothing(engine, engine_url, restored):
    def fail(_send):
        raise EngineError("The connection broke.")

    store = restored()
    before = store.read_all()
    with pytest.raises(EngineError):
        Store(Meddling(engine_url).before("/state", fail, containing=b"part_versions"), store.index).attach(
            "a", b""
        )
    assert (stored_format(store), Store(engine, store.index).read_all()) == (1, before)


def test_two_writers_can_migrate_at_once(engine, engine_url, restored):
    store = restored()
    parts = store.read_all()[1]
    slower = Meddling(engine_url).before(
        "/state", lambda _: store.attach("b", b"2"), containing=b"part_versions"
    )
    Store(slower, store.index).attach("a", b"1")
    assert Store(engine, store.index).read_all()[1] == parts | {"a": b"1", "b": b"2"}


def test_a_refit_keeps_what_a_person_made_even_if_the_old_model_is_damaged(engine, run, restored):
    store = restored()
    attachments, (chunk,) = store.attachments(), store.state()["groups"]["model"]["learned"]
    engine.request("PUT", path(store.name, "_doc", chunk), {"group": "model", "data": "AAAA"})
    message = run("preview", store.index, code=1).stderr
    assert "--refit" in message
    assert "remove" not in message
    assert enrich(engine, store.index, refit=True, workers=1).fitted
    assert (stored_format(store), store.settings(), store.attachments()) == (
        FORMAT,
        SETTINGS["ranker"],
        attachments,
    )


def test_status_suggests_a_refit_once_the_analysis_has_changed(engine, run, restored, monkeypatch):
    index = restored("papers").index
    monkeypatch.setitem(REVISIONS, "English tagger", "later")
    assert "English tagger" in status(engine, index).changed_since_fit
    enrich(engine, index, top=3, workers=1)
    assert f"`aboutness enrich {index} --refit`" in run("status", index, code=0).stdout
    enrich(engine, index, refit=True, workers=1)
    assert "--refit" not in run("status", index, code=0).stdout


def add_a_setting(store):
    stored = json.loads(store.read("settings"))
    stored["tone"] = stored["curation"]["pinned"] = stored["curation"]["thesaurus"][0]["note"] = "new"
    store.attach("spare", json.dumps(stored).encode())

    def use(state):
        state["groups"]["model"]["settings"] = state["groups"].pop("attachment:spare")["spare"]

    store.update(use)


def add_a_format(store):
    store.attach("unheard-of", b"\0")
    store.update(lambda state: state.update(format=FORMAT + 1, unheard_of=True))


def add_a_part_version(store):
    store.update(lambda state: state["part_versions"].update(clusters=VERSIONS["clusters"] + 1))


@pytest.mark.parametrize("later_release", [add_a_setting, add_a_format, add_a_part_version])
def test_what_a_later_release_stored_is_searched_but_not_written(engine, run, restored, later_release):
    later_release(store := restored())
    before = trace(engine, store.name), trace(engine, store.index)
    collection = Collection(engine, store.index)
    assert collection.settings() == SETTINGS["ranker"]
    assert collection.search(Classes(engine, store.index).query("sport")).facets["concept"]
    commands = (
        ["enrich"],
        ["enrich", "--in-place", "--refit"],
        ["train"],
        ["cluster"],
        ["status"],
        ["remove", "-y"],
    )
    for command in commands:
        message = run(*command, store.index, code=1).stderr
        assert "Upgrade aboutness" in message, command
        assert "remove" not in message
    assert (trace(engine, store.name), trace(engine, store.index)) == before


def test_a_part_of_a_later_version_is_not_misread(engine, restored):
    (store := restored()).update(lambda state: state["part_versions"].update({"class-queries": 99}))
    with pytest.raises(InputError, match="Upgrade aboutness"):
        Classes(engine, store.index)


def is_noticed(kind, part, change):
    """Whether a change to a part's arrays shows. Changing the data stands for changing its reader."""
    groups = stored_groups(recording(kind))
    group = next(parts for parts in groups.values() if part in parts)
    change(arrays := dict(np.load(io.BytesIO(group[part]))))
    np.savez(packed := io.BytesIO(), **arrays)
    group[part] = packed.getvalue()
    old = {group: {name: parts[name].__bytes__ for name in parts} for group, parts in groups.items()}
    with suppress(UnreadablePart, InputError, KeyError):
        parts = {
            name: data
            for parts in migrate_parts(1, old).values()
            for name in parts
            if (data := parts[name]())
        }
        return bool(differences(Enricher(parts), recording(kind)))
    return True


def stored_arrays(kind, part):
    return np.load(
        io.BytesIO(next(parts[part] for parts in stored_groups(recording(kind)).values() if part in parts))
    )


def test_swapping_any_two_neighbouring_features_is_noticed():
    def swapping(row):
        def swap(arrays):
            weights = arrays["ranker/network/first"]
            weights[[row, row + 1]] = weights[[row + 1, row]]

        return swap

    assert not is_noticed("ranker", "learned", lambda _: None)
    rows = range(len(stored_arrays("ranker", "learned")["ranker/network/first"]) - 1)
    assert len(rows) == 69
    assert [row for row in rows if not is_noticed("ranker", "learned", swapping(row))] == []


@pytest.mark.parametrize("part", ["learned", "classifier", "clusters"])
def test_renaming_any_stored_array_is_noticed(part):
    def is_read(name):
        kinds = (kind for kind in KINDS if part == "learned" or kind == "ranker")
        return any(
            is_noticed(kind, part, lambda arrays: arrays.update({f"{name}_": arrays.pop(name)}))
            for kind in kinds
            if name in stored_arrays(kind, part)
        )

    assert not is_noticed("ranker", part, lambda _: None)
    # No field depends on the figures beside the vocabulary's words, and nothing ever read the other two.
    unread = "vocabulary/kept/columns", "domain/share", "domain/basic"
    names = [name for name in stored_arrays("ranker", part) if not name.startswith(unread)]
    assert [name for name in names if not is_read(name)] == []


def test_renaming_any_stored_setting_is_noticed(restored, monkeypatch):
    store = restored()
    stored = json.loads(store.read("settings"))
    tables = {
        "_SETTINGS_NAMES": stored,
        "_CURATION_NAMES": stored["curation"],
        "_ENTRY_NAMES": stored["curation"]["thesaurus"][0],
    }
    for table, names in tables.items():
        for name in names:
            with monkeypatch.context() as patch, pytest.raises(InputError):
                patch.setitem(getattr(settings, table), name, f"{name}_")
                store.check_format()


def test_every_setting_has_a_stored_name():
    stored = SETTINGS["ranker"].to_json()
    assert len(stored) == len(asdict(Settings()))
    assert len(stored["curation"]) == len(asdict(Curation()))
    assert len(stored["curation"]["thesaurus"][0]) == len(asdict(Entry("")))
