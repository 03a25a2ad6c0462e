"""A program that follows the docs of an earlier release keeps working."""

import inspect
import re
from pkgutil import resolve_name

import pytest
from recordings import STORED
from samples import news

from aboutness.ingest.classification.train import Seeds, define
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.mappings.document import Document

LINES = (STORED / "names-0.1.0.txt").read_text("utf-8").splitlines()[1:]
PARAMETERS = {name: parameters for name, *parameters in map(str.split, LINES)}


@pytest.fixture(scope="module")
def index(engine, make_index):
    name = make_index([story | ({} if n % 5 else {"labels": []}) for n, story in enumerate(news(150))])
    enrich(engine, name, in_place=True, workers=1)
    return name


def test_each_name_is_there_and_takes_what_it_took():
    for name, parameters in PARAMETERS.items():
        found = resolve_name(f"aboutness.{name}")
        now = list(inspect.signature(found).parameters) if parameters else []
        positional = [parameter for parameter in parameters if not parameter.endswith("=")]
        assert now[: len(positional)] == positional, name
        assert {parameter.rstrip("=") for parameter in parameters} <= set(now), name


def test_the_reference_lists_each_name_beside_its_module():
    rows = (STORED.parents[1] / "docs" / "reference.md").read_text("utf-8").splitlines()
    for name in [*PARAMETERS, "ingest.enricher:Enricher.model.explain"]:
        module, _, member = name.partition(":")
        owner, _, attribute = member.partition(".")
        listed = (f"`{module}`", f"`{owner}`", f"`.{attribute}`" if attribute else "")
        assert any(all(each in row for each in listed) for row in rows), name


def test_the_examples_run(index, engine_url, monkeypatch, tmp_path):
    monkeypatch.setenv("ABOUTNESS_URL", engine_url)
    monkeypatch.chdir(tmp_path)
    for page in (STORED / "examples-0.1.0.txt").read_text("utf-8").split("\n## ")[1:]:
        code = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S))
        assert code
        exec(code.replace('"news"', repr(index)), {"__name__": "example"})


def test_the_calls_in_the_prose_work(engine, index):
    story = Document("1", "Wheat prices rise", ("Drought has cut the wheat harvest.",))
    best, *_ = Enricher.load(engine, index).model.explain([story])[0]
    assert best.label and best.score and best.offsets and best.reasons
    seeds = {"farms": Seeds(("wheat exports",), ("news-2",)), "games": Seeds((), ("news-5", "news-11"))}
    assert {found["label"] for found in define(engine, index, seeds)["classes"]} == set(seeds)
