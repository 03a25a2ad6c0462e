"""Edits outlive whatever happens to the index, and go with an export."""

import io
import zipfile

import pytest
import yaml
from enriching import abouts, alias, ours, put, sources, written_again
from recordings import recording, restore
from samples import news
from watching import eventually, watching

from aboutness.engine.state.edit_log import EditLog
from aboutness.engine.state.lease import Lease
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.ingest.correct import correct
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.jobs.run import Run
from aboutness.ingest.keyphrases.stage import KeyphraseStage
from aboutness.mappings.edits import Add, Describe, Move, Rename
from aboutness.mappings.settings import Entry
from aboutness.plugin import Classes, Collection

STORIES = news(120)


def tops(engine, index):
    return {one.value for one in Collection(engine, index).tree()}


def rename(engine, index, label, **options):
    editor = Editor(engine, index, workers=1)
    largest = max(editor.outline().concepts, key=lambda concept: concept.documents)
    return editor.apply([Rename(largest.id, label)], **options)


@pytest.fixture(scope="module")
def exported(engine, run, make_index, tmp_path_factory):
    """An index with settings, classes, an edit and a correction, and its export."""
    name, file = make_index(STORIES), tmp_path_factory.mktemp("export") / "staging.zip"
    enrich(engine, name, in_place=True, workers=1, top=4, curation={"blocked": ("oil prices",)})
    run("train", name, "--label-field", "labels", code=0)
    run("classify", name, "--workers", 1, code=0)
    rename(engine, name, "Mine")
    run("correct", name, STORIES[0]["id"], "--add-keyphrase", "my phrase", code=0)
    assert "1 edit of the tree and 1 correction of documents" in run("export", name, file, code=0).stdout
    return name, file


@pytest.fixture
def index(run, make_index, exported):
    run("import", name := make_index(STORIES), exported[1], "--in-place", "--workers", 1, code=0)
    return name


@pytest.mark.parametrize("is_copy", [False, True])
def test_only_documents_that_a_rename_or_a_move_can_change_are_analysed(
    engine, make_index, new_name, monkeypatch, is_copy
):
    source, copy = make_index(STORIES), new_name() if is_copy else None
    enrich(engine, source, in_place=not is_copy, into=copy, workers=1)
    editor, analysed, fill = Editor(engine, index := copy or source, workers=1), set(), KeyphraseStage.fill

    def counted(stage, product, batch):
        analysed.update(document.id for document in batch.analysis.documents)
        return fill(stage, product, batch)

    def worked_on(*edits):
        analysed.clear()
        editor.apply(edits)
        found = set(analysed)
        assert written_again(engine, index) == 0
        return found

    def under(concept):
        return {id for id, about in abouts(engine, index).items() if concept.id in about["concept_ids"]}

    monkeypatch.setattr(KeyphraseStage, "fill", counted)
    first, second, third, *_ = editor.outline().concepts
    assert worked_on(Rename(first.id, "Mine")) == under(first)
    assert worked_on(Move(first.id, [second.id])) == under(first)

    # A run that ends after the switch leaves its concepts to the next.
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Run, "_write", lambda _: 1 / 0)
        editor.apply([Rename(first.id, "Ours")])
    changed, corrected, *_ = sorted(abouts(engine, index).keys() - under(second) - under(third))
    put(engine, source, changed, {"text": "Oil prices rose."})
    correct(engine, index, corrected, add_keyphrases=["tides"])
    assert worked_on(Rename(third.id, "Theirs")) == under(first) | under(third) | {changed, corrected}

    assert len(worked_on(Add("crude oil exports"))) == len(STORIES)


def test_an_import_gives_the_same_fields_classes_and_history(engine, run, exported, index):
    staging, file = exported
    assert abouts(engine, index) == abouts(engine, staging)
    assert Classes(engine, index).query("sport") == Classes(engine, staging).query("sport")
    assert run("history", index, code=0).stdout == run("history", staging, code=0).stdout
    run("correct", index, STORIES[1]["id"], "--add-keyphrase", "said in production", code=0)
    run("import", index, file, input="n\n", code=1)
    run("import", index, file, "--yes", "--workers", 1, code=0)
    assert len(EditLog(Store(engine, index)).history()) == 3
    assert "said in production" in abouts(engine, index)[STORIES[1]["id"]]["keyphrases"]
    run("undo", index, 2, code=0)
    assert "my phrase" not in abouts(engine, index)[STORIES[0]["id"]]["keyphrases"]


def test_an_import_that_cannot_work_leaves_nothing(engine, run, make_index, exported, tmp_path):
    whole, name = exported[1].read_bytes(), make_index(STORIES[:5])

    def changed(text=b"", into=b"", without=""):
        with zipfile.ZipFile(io.BytesIO(whole)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            for member in set(old.namelist()) - {without}:
                new.writestr(member, old.read(member).replace(text, into))
        return packed.getvalue()

    for content, message in (
        (whole[:-50], "not a readable export"),
        (changed(b'"edits_version":1', b'"edits_version":2'), "newer release"),
        (changed(without="model/concepts"), "'concepts' is missing"),
        (changed(b'"field":"keyphrases"', b'"field":"tags"'), "revision 2 of its history is damaged"),
        (changed(b'"author":""', b'"author":null'), "revision 1 of its history is damaged"),
    ):
        (file := tmp_path / "bad.zip").write_bytes(content)
        assert message in run("import", name, file, "--in-place", code=1).output
    other = make_index([{"body": "Other fields."}])
    assert "'title'" in run("import", other, exported[1], "--in-place", code=1).output
    put(engine, name, "versioned", STORIES[6], version=900, version_type="external")
    assert "external versions" in run("import", name, exported[1], "--in-place", code=1).output
    assert (ours(engine, name), ours(engine, other), set(abouts(engine, name).values())) == ([], [], {None})


def test_edits_outlive_a_refit_a_change_of_settings_and_an_alias_swap(
    engine, make_index, new_name, run, exported
):
    old, new, name = make_index(STORIES), make_index(news(150)), new_name()
    run("import", alias(engine, name, old), exported[1], "--in-place", "--workers", 1, code=0)
    enrich(engine, name, refit=True, workers=1, curation={"blocked": ()})
    assert "Mine" in tops(engine, name)
    (editor := Editor(engine, name, workers=1)).outline()
    moves = [{"remove": {"index": old, "alias": name}}, {"add": {"index": new, "alias": name}}]
    engine.request("POST", "/_aliases", {"actions": moves})
    enrich(engine, new, in_place=True, workers=1)
    assert "Mine" in tops(engine, name)
    assert "my phrase" in abouts(engine, new)[STORIES[0]["id"]]["keyphrases"]
    editor.apply([Rename(editor.outline().concepts[0].id, "After")])
    assert "After" in tops(engine, new)


def test_edits_follow_an_alias_to_an_index_that_was_enriched_before_it_moved(
    engine, make_index, new_name, run, exported
):
    old, new, name = make_index(STORIES), make_index(STORIES), new_name()
    for each in (alias(engine, name, old), new):
        run("import", each, exported[1], "--in-place", "--workers", 1, code=0)
    rename(engine, name, "Meanwhile")
    run("correct", name, STORIES[1]["id"], "--add-keyphrase", "said meanwhile", code=0)
    enrich(engine, new, workers=1)
    assert "Meanwhile" not in tops(engine, new)
    moves = [{"remove": {"index": old, "alias": name}}, {"add": {"index": new, "alias": name}}]
    engine.request("POST", "/_aliases", {"actions": moves})
    assert "Taking over the edits" in run("enrich", name, "--workers", 1, code=0).stderr
    assert "Meanwhile" in tops(engine, name)
    assert "said meanwhile" in abouts(engine, new)[STORIES[1]["id"]]["keyphrases"]
    run("undo", name, code=0)
    assert enrich(engine, name, workers=1).written == 0


def test_an_import_or_a_setting_that_takes_away_the_concept_of_an_edit_says_so(engine, run, index, exported):
    editor = Editor(engine, index, workers=1)
    enrich(engine, index, workers=1, curation={"thesaurus": [Entry("polo", id="polo")]})
    editor.apply([Describe("polo", "A game on horses.")])
    assert "concepts of 1 of your edits" in run("enrich", index, "--thesaurus", "none", code=0).stderr
    assert "concepts of 1 of your edits" in run("import", index, exported[1], "--yes", code=0).stderr


def test_an_edit_made_during_a_run_is_written_by_that_run(engine, index, monkeypatch):
    write, applied = Run._write, []

    def edit_first(self):
        if not applied:
            applied.append(rename(engine, index, "During"))
        return write(self)

    monkeypatch.setattr(Run, "_write", edit_first)
    enrich(engine, index, workers=1)
    assert (applied[0].written, "During" in tops(engine, index)) == (None, True)


def test_an_edit_that_a_stopped_run_left_unwritten_shows_in_status_and_the_next_run_writes_it(engine, index):
    with Lease(Store(engine, index)):
        assert rename(engine, index, "Later").written is None
    assert status(engine, index).has_unwritten_edits
    enrich(engine, index, workers=1)
    assert ("Later" in tops(engine, index), status(engine, index).has_unwritten_edits) == (True, False)


def test_a_running_watcher_follows_an_edit(engine, index):
    with watching(engine, index):
        assert rename(engine, index, "Watched").written
        found = abouts(engine, index)
        put(
            engine,
            index,
            "new",
            next(one for one in STORIES if "Watched" in found[one["id"]]["concept_paths"]),
        )
        eventually(lambda: "Watched" in (abouts(engine, index)["new"] or {}).get("concept_paths", ()))


def test_a_tree_from_release_0_1_0_is_edited_by_file(engine, run, new_name, tmp_path):
    name, file = restore(engine, recording("ranker"), new_name()), tmp_path / "tree.yaml"
    enricher = Enricher.load(engine, name)
    before = {id: enricher.about(source) for id, source in sources(engine, name).items()}
    run("concepts", name, "--export", file, code=0)
    assert "Nothing to change" in run("concepts", name, "--apply", file, code=0).stdout
    tree = yaml.safe_load(file.read_text())
    file.write_text(yaml.safe_dump(tree | {"concepts": [{"name": "All", "children": tree["concepts"]}]}))
    run("concepts", name, "--apply", file, "--workers", 1, code=0)
    for id, about in abouts(engine, name).items():
        paths = [f"All > {path}" for path in before[id]["concept_paths"]]
        assert about["concept_paths"] == (["All", *paths] if paths else [])
        assert about["concepts"] == before[id]["concepts"]
    assert Store(engine, name).settings().curation.aliases
    editor = Editor(engine, name)
    edited = {one.id for one in editor.outline().concepts[0].children}
    assert "lacks the concepts of" not in run("enrich", name, "--refit", "--workers", 1, code=0).stderr
    assert {one.id for one in editor.outline().concepts[0].children} == edited
    after = abouts(engine, name)
    assert any(about["concept_ids"] for about in after.values())
    stayed = [bool(set(before[id]["concepts"]) & set(after[id]["concepts"])) for id in before]
    assert sum(stayed) > 0.7 * sum(bool(about["concepts"]) for about in before.values())


def test_remove_says_how_many_edits_it_would_delete_and_asks(engine, run, index):
    counted = "1 edit of the tree and 1 correction of documents"
    assert counted in run("remove", index, input="n\n", code=1).stderr
    assert len(EditLog(Store(engine, index)).history()) == 2
    assert f"Deleted {counted}." in run("remove", index, "--yes", code=0).stdout
    assert ours(engine, index) == []
    assert "has no edits" not in run("history", index, code=1).stderr
