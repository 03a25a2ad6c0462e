"""A name that selects nothing gets a note, and the output stays as the library gives it."""

import json

import pytest
from samples import news

from aboutness.engine.connection import path
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Collection

STORIES = [story | {"date": f"2024-{1 + n % 3:02}-{1 + n % 28:02}"} for n, story in enumerate(news(120))]


@pytest.fixture(scope="module")
def index(engine, make_index):
    index = make_index(STORIES)
    enrich(engine, index, in_place=True, workers=1)
    train(engine, index, "labels", workers=1)
    cluster(engine, index, 4, workers=1)
    refresh(engine, index)
    return index


@pytest.fixture(scope="module")
def commonest(engine, index):
    return {name: values[0] for name, values in Collection(engine, index).search().facets.items()}


@pytest.mark.parametrize("command", ["facets", "trends"])
@pytest.mark.parametrize(
    ("option", "step"),
    [
        ("concept", "`aboutness concepts {}`"),
        ("keyphrase", "QUERY"),
        ("label", "`aboutness facets {}`"),
        ("cluster", "`aboutness facets {}`"),
        ("language", "Choose from: en, all."),
    ],
)
def test_a_mistyped_name_gets_the_nearest_and_a_step(run, index, commonest, command, option, step):
    name = commonest[option].value
    (note,) = run(command, index, f"--{option}={name}qq", f"--{option}={name}", code=0).stderr.splitlines()
    assert f"'{name}qq'. The nearest names are: {name}" in note and step.format(index) in note


def test_the_output_is_that_of_a_search_with_no_results(run, index):
    result = run("facets", index, "--concept=zzzq", "--json", code=0)
    assert json.loads(result.stdout)["total"] == 0
    assert result.stderr == f"There is no concept 'zzzq'. `aboutness concepts {index}` lists them.\n"


def test_known_names_get_no_note_though_nothing_matches(run, index, commonest):
    concept = commonest["concept"]
    names = f"--concept={concept.id}", f"--concept={concept.label.upper()}", "--language=all", "--label="
    result = run("facets", index, "zzzq", *names, code=0)
    assert result.stdout.startswith("0 documents\n") and result.stderr == ""


def test_classes_and_clusters_that_were_never_written_name_their_commands(run, engine, make_index):
    enrich(engine, index := make_index(news(30)), in_place=True, workers=1)
    refresh(engine, index)
    notes = run("facets", index, "--label=energy", "--cluster=oil", code=0).stderr
    assert f"`aboutness classify {index}`" in notes and f"`aboutness cluster {index}`" in notes


def test_no_name_from_outside_a_filtered_alias_is_offered(run, engine, index, new_name):
    alias, inside = new_name(), {"term": {"about.labels": "sport"}}
    engine.request("PUT", path(index, "_alias", alias), {"filter": inside})
    outside = Collection(engine, index).search("", {"label": "space"}).facets
    for option in "concept", "keyphrase", "cluster":
        name = outside[option][0].value
        whole, confined = (
            run("facets", one, f"--{option}={name}qq", code=0).stderr for one in (index, alias)
        )
        assert f"are: {name}" in whole and name not in confined.replace(f"{name}qq", "")


def test_concepts_takes_a_language_by_its_name(run, index):
    assert run("concepts", index, "--language=English", code=0).stdout == run("concepts", index).stdout != ""
