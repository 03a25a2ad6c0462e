"""The tree as one file, edited as a person would."""

import json

import pytest
import yaml
from enriching import abouts, trace
from samples import news

from aboutness.engine.state.edit_log import EditLog
from aboutness.engine.state.store import Store
from aboutness.errors import EditConflict, InputError
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.editing.tree_file import apply_tree, export_tree
from aboutness.ingest.enrich import enrich
from aboutness.mappings.edits import Add, Move, Rename, SetSynonyms
from aboutness.plugin import Collection


@pytest.fixture(scope="module")
def index(engine, make_index):
    enrich(engine, name := make_index(news()), in_place=True, workers=1)
    return name


@pytest.fixture(scope="module")
def shared_editor(engine, index):
    return Editor(engine, index, workers=1)


@pytest.fixture
def editor(shared_editor):
    """Whatever a test stores is undone after it."""
    yield shared_editor
    for changeset in shared_editor.history():
        if changeset.is_in_force:
            shared_editor.log.undo(changeset.revision)
    shared_editor.write()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tree.yaml"


def named(entries, name):
    return next(entry for entry in entries if entry["name"] == name)


def taken(entries, name):
    entries.remove(entry := named(entries, name))
    return entry


def under(engine, index, path):
    return {id for id, about in abouts(engine, index).items() if path in about["concept_paths"]}


def words(editor, file, text):
    file.write_text(text if isinstance(text, str) else yaml.safe_dump(text))
    return [change.text for change in apply_tree(editor, file, dry_run=True).changes]


def test_a_new_heading_counts_the_documents_of_what_is_added_under_it(editor):
    edits = [Add("Money", heading=True, concept="added-money"), Add("interest rates", ("added-money",))]
    heading, added = editor.preview(edits).changes
    assert heading.documents == added.documents > 0


def test_an_unedited_export_changes_nothing_as_yaml_or_as_skos(engine, run, index, file):
    run("concepts", index, "--export", file, code=0)
    (skos := file.with_suffix(".ttl")).write_text(run("concepts", index, "--skos", code=0).stdout)
    before = trace(engine, index), trace(engine, Store(engine, index).name)
    for each in (file, skos):
        assert "Nothing to change" in run("concepts", index, "--apply", each, code=0).stdout
    assert (trace(engine, index), trace(engine, Store(engine, index).name)) == before


def test_a_file_makes_the_tree_so_and_an_undo_takes_it_back(engine, run, index, editor, file):
    first = abouts(engine, index)
    had = {name: under(engine, index, name) for name in ("energy", "space", "sport", "health")}
    tree = yaml.safe_load(export_tree(editor))
    tops, phrase = tree["concepts"], "transfer window"
    named(tops, "energy")["name"] = "Power"
    named(tops, "space")["merge_into"] = "power"
    taken(tops, "health")
    tops += [{"name": "oil", "children": [taken(tops, "sport")]}, {"name": phrase}]
    file.write_text(yaml.safe_dump(tree | {"pinned_levels": 1}))

    dry = json.loads(run("concepts", index, "--apply", file, "--dry-run", "--json", code=0).stdout)
    counts = {(one["edit"]["op"], one["edit"].get("label")): one["documents"] for one in dry["changes"]}
    assert (abouts(engine, index), editor.log.tree_edits()) == (first, ())

    others = set().union(
        *(
            under(engine, index, top["name"])
            for top in yaml.safe_load(export_tree(editor))["concepts"]
            if top["name"] != "health"
        )
    )
    assert dry["left_out"] == len(had["health"] - others) > 0

    printed = run("concepts", index, "--apply", file, "--workers", 1, code=0).stdout
    assert counts == {
        ("rename", "Power"): len(had["energy"]),
        ("merge", None): len(had["space"]),
        ("drop", None): len(had["health"]),
        ("add", "oil"): len(had["sport"]),
        ("move", None): len(had["sport"]),
        ("add", phrase): len(under(engine, index, phrase)),
        ("pin", None): 0,
    }
    now = abouts(engine, index)
    assert f"Rewrote {sum(now[id] != first[id] for id in now)} documents" in printed
    assert all(now[id]["keyphrases"] == first[id]["keyphrases"] for id in now)
    facets = {one.value: one.count for one in Collection(engine, index).tree()}
    assert (facets["Power"], facets["oil"]) == (len(had["energy"] | had["space"]), len(had["sport"]))
    assert facets[phrase] and not {"health", "space", "sport", "energy"} & facets.keys()
    assert facets == {one.label: one.documents for one in editor.outline().concepts}

    assert "Nothing to change" in run("concepts", index, "--apply", file, code=0).stdout
    assert words(editor, file, export_tree(editor)) == []
    assert "Rename 'energy' to 'Power'" in run("history", index, editor.log.revision(), code=0).stdout
    run("undo", index, "--workers", 1, code=0)
    assert abouts(engine, index) == first


def test_going_back_to_an_earlier_version_of_the_file_restores_the_tree(editor, file):
    first, tree = export_tree(editor), yaml.safe_load(export_tree(editor))
    taken(tree["concepts"], "health")
    named(tree["concepts"], "space")["merge_into"] = "sport"
    for text in (yaml.safe_dump(tree), first):
        file.write_text(text)
        assert apply_tree(editor, file).changes
    assert export_tree(editor).partition("pinned_levels:")[2] == first.partition("pinned_levels:")[2]


def test_a_file_cannot_take_back_what_it_has_not_seen(editor, file):
    text = export_tree(editor)
    sport = named(yaml.safe_load(text)["concepts"], "sport")["id"]
    editor.apply([Rename(sport, "Games")], author="ann", write=False)
    with pytest.raises(EditConflict, match="ann has edited the tree"):
        words(editor, file, text)
    forced = {key: value for key, value in yaml.safe_load(text).items() if key != "exported_at"}
    assert words(editor, file, forced) == ["Rename 'Games' to 'sport'"]
    with pytest.raises(EditConflict, match="A refit"):
        words(editor, file, forced | {"exported_at": f"{editor.log.revision()}-0000"})
    editor.undo(write=False)
    assert words(editor, file, text) == []


def test_a_file_cannot_bring_back_what_another_editor_has_undone(editor, file):
    file.write_text(export_tree(editor).replace("name: sport ", "name: Games "))
    apply_tree(editor, file, author="ann")
    editor.undo(author="ann", write=False)
    apply_tree(editor, file, author="ann")
    editor.undo(author="bob", write=False)
    with pytest.raises(EditConflict, match="bob has edited"):
        apply_tree(editor, file, author="ann")


def test_a_name_that_is_written_otherwise_is_applied_once(editor, file):
    file.write_text(export_tree(editor).replace("name: sport ", "name: in > out "))
    assert [len(apply_tree(editor, file).changes) for _ in range(2)] == [1, 0]


def test_a_file_with_too_many_changes_is_refused(shared_editor, file):
    with pytest.raises(InputError, match=r"line \d+: over the limit of 10,000 changes"):
        words(shared_editor, file, export_tree(shared_editor) + "  - name: Other\n" * 20_000)


def test_names_stay_text(editor, file):
    names = [
        "no",
        "1.10",
        "null",
        "~",
        "12e3",
        "0x1f",
        "a: b",
        "#1",
        "*x",
        "it's",
        "[a, b]",
        "- x",
        "2024-01-02",
    ]
    assert words(editor, file, export_tree(editor) + "  - name: no\n  - 1.10\n") == [
        "Add 'no' at the top",
        "Add '1.10' at the top",
    ]
    edits = [Add(name, heading=True) for name in names]
    editor.apply([*edits, SetSynonyms(editor.outline().concepts[0].id, tuple(names))], write=False)
    text = export_tree(editor)
    assert {entry["name"] for entry in yaml.safe_load(text)["concepts"]} >= set(names)
    assert words(editor, file, text) == words(editor, file, yaml.safe_load(text)) == []


def test_a_concept_under_two_parents_and_two_names_swapped(editor, file):
    tree = yaml.safe_load(export_tree(editor))
    sport, space = (named(tree["concepts"], name) for name in ("sport", "space"))
    child = sport["children"][0]
    space["children"].append({"name": child["name"], "id": child["id"]})
    sport["name"], space["name"] = "space", "sport"
    file.write_text(yaml.safe_dump(tree))
    assert len(apply_tree(editor, file).changes) == 3
    text = export_tree(editor)
    assert (text.count(child["id"]), words(editor, file, text)) == (2, [])


@pytest.mark.parametrize(
    ("added", "line", "message"),
    [
        ("  - name: a: b\n", 1, "not valid YAML"),
        ("\t- name: a\n", 1, "not valid YAML"),
        ("  - name: a\n    childs: []\n", 2, "Use children"),
        ("  - name: a\n    name: b\n", 2, "a second 'name:'"),
        ("  - id: a\n", 1, "no 'name:'"),
        ("  - name:\n", 1, "cannot be empty"),
        ("  - name: [a]\n", 1, "expected text"),
        ("  - name: *a\n", 1, "in quotes"),
        ("  - name: a\x07\n", 1, "control character"),
        ('  - name: "a\\a"\n', 1, "control character"),
        ("  - name: a\n    id: 123\n", 1, "no concept has the id '123'"),
        ("  - name: sport\n", 1, "Rename one, or merge"),
        ("  - name: a\n    merge_into: b\n", 1, "no other concept"),
        ("  - {name: a, merge_into: b}\n  - {name: b, merge_into: a}\n", 2, "circle"),
        ("  - name: a\n    heading: perhaps\n", 2, "true or false"),
        (f"  - name: {'a' * 201}\n", 1, "200 characters"),
        ("  - " + "{name: a, children: [" * 21 + "]}" * 21, 1, "20 levels"),
        ("  - " + "[" * 5_000, 1, "nested too deeply|not valid YAML"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_names_its_line_and_changes_nothing(shared_editor, file, added, line, message):
    text, revision = export_tree(shared_editor), shared_editor.log.revision()
    file.write_text(text.replace("name: energy", "name: Power") + added)
    with pytest.raises(InputError, match=rf"tree\.yaml, line {len(text.splitlines()) + line}: .*({message})"):
        apply_tree(shared_editor, file)
    assert shared_editor.log.revision() == revision


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "concepts:\n", "concepts: []\n", "- sport\n", "version: 2\n"]
)
def test_a_file_that_lists_nothing_does_not_empty_the_tree(shared_editor, file, text):
    with pytest.raises(InputError, match=r"tree\.yaml"):
        words(shared_editor, file, text)


def test_an_undo_does_not_take_a_later_edit_with_it(engine, index, editor):
    heading = editor.apply([Add("All", heading=True, concept="h")], write=False).revision
    move = editor.apply([Move(editor.outline().concepts[-1].id, ("h",))], heading, write=False).revision
    with pytest.raises(InputError, match=f"Revision {move} rests on revision {heading}"):
        editor.undo(heading)
    with pytest.raises(EditConflict):
        editor.apply([Rename("h", "Everything")], heading)
    assert EditLog(Store(engine, index)).revision() == move


def test_an_undo_neither_merges_two_concepts_nor_does_nothing(editor):
    one, other, *_ = editor.outline().concepts
    first = editor.apply([Rename(one.id, "Mine")], write=False).revision
    editor.apply([Rename(other.id, one.label)], write=False)
    with pytest.raises(InputError, match=f"both would be called '{one.label}'"):
        editor.undo(first)
    editor.apply([Add("Group", heading=True, concept="added-group")], write=False)
    editor.apply([Move(one.id, ("added-group",))], write=False)
    of_the_move, _ = (editor.undo(write=False).revision for _ in range(2))
    with pytest.raises(InputError, match="would do nothing now"):
        editor.undo(of_the_move)


def test_a_concept_with_another_s_name_or_documents_is_suggested_for_merging(run, index, editor):
    sport = next(top for top in editor.outline().concepts if top.label == "sport")
    editor.apply([Add("Sports", synonyms=tuple(child.label for child in sport.children))])
    found = json.loads(run("concepts", index, "--suggest-merges", "--json", code=0).stdout)
    assert {"sport", "Sports"} in [{one["label"], one["into_label"]} for one in found]
    assert not any(
        {one["label"], one["into_label"]} <= {"sport", "space", "energy", "health"} for one in found
    )
