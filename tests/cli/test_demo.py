import json
import os
import subprocess
import sys

import pytest
from samples import news
from strangers import STRANGER, among_accounts, request_as

from aboutness.engine.connection import path
from aboutness.engine.rest.scan import count
from aboutness.ingest.jobs import demo

ENRICHED = {"exists": {"field": "about.keyphrases"}}


def write(file, documents):
    file.parent.mkdir(exist_ok=True)
    file.write_text("\n".join(map(json.dumps, documents)))
    return file


@pytest.fixture
def name(new_name):
    return new_name()


def test_it_runs_again_and_follows_the_files(engine, run, name, tmp_path):
    file, index = write(tmp_path / f"{name}.jsonl", news(60)), f"demo-{name}"
    first = run("demo", file, code=0)
    assert f"in {index}: " in first.stdout
    assert "Keyphrases" in first.stdout
    assert count(engine, index, ENRICHED) == 60

    assert "loaded already" in run("demo", file, code=0).stderr

    run("correct", index, news(1)[0]["id"], "--add-keyphrase", "my phrase", code=0)
    run("demo", write(file, news(30)), code=0)
    assert count(engine, index, {"term": {"about.keyphrases": "my phrase"}}) == 1
    assert count(engine, index) == count(engine, index, ENRICHED) == 30


@among_accounts
def test_its_page_is_closed_to_other_accounts(engine_url, name, tmp_path):
    file = write(tmp_path / f"{name}.jsonl", news(20))
    command = [sys.executable, "-m", "aboutness", "demo", file, "--url", engine_url, "--language", "en"]
    # It serves only in a terminal. `true` stands in for the browser.
    screen, terminal = os.openpty()
    environment = os.environ | {"BROWSER": "true"}
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, env=environment) as process:
        os.close(terminal)
        with open(screen) as lines:
            try:
                url = next(line.strip() for line in lines if line.startswith("http://"))
                assert request_as(0, "GET", f"{url}/api/search")[0] == 200
                for headers in {}, {"X-Forwarded-For": "127.0.0.1"}:
                    status, text = request_as(STRANGER, "GET", f"{url}/api/search", headers)
                    assert status == 403
                    assert "only for the account that started it" in text
                assert request_as(0, "GET", f"{url}/api/search", {"Host": "a.example"})[0] == 403
            finally:
                process.terminate()


def test_it_leaves_other_indices_alone(engine, name, tmp_path):
    theirs = f"demo-{name}"
    engine.request("PUT", path(theirs, "_doc", "1"), {"text": "The owner's."}, params={"refresh": True})
    one, other = (write(tmp_path / folder / f"{name}.jsonl", news(n)) for folder, n in (("a", 2), ("b", 3)))
    indices = [demo.load_demo(engine, [file]) for file in (one, other, one)]
    assert indices == [f"{theirs}-2", f"{theirs}-3", f"{theirs}-2"]
    assert [count(engine, index) for index in (theirs, *indices)] == [1, 2, 3, 2]


def test_an_interrupted_load_is_started_again(engine, name, tmp_path, monkeypatch):
    def interrupted(paths, progress):
        yield from ({"id": n, "text": "Half a load."} for n in range(1500))
        raise KeyboardInterrupt

    file = write(tmp_path / f"{name}.jsonl", news(5))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(demo, "read_records", interrupted)
        demo.load_demo(engine, [file])
    assert count(engine, f"demo-{name}") > 5
    assert demo.load_demo(engine, [file]) == f"demo-{name}"
    assert count(engine, f"demo-{name}") == 5


def test_a_folder_with_no_documents(run, tmp_path):
    assert "Error: " in run("demo", tmp_path, code=1).stderr
