"""Downloads, from a channel of tiny packages made here."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from proxy import dead_url

from aboutness.engine.downloads.cache import cached
from aboutness.errors import AboutnessError, InputError
from aboutness.ingest import resources

STORY = b"COCOA CROP &lt;UP>\n  Rain helped\n  the crop.\n"


def publish(channel, subdir, name, version, files):
    paths = [
        {"_path": path, "path_type": "hardlink", "size_in_bytes": len(data)} for path, data in files.items()
    ]
    files = {"info/paths.json": json.dumps({"paths": paths, "paths_version": 1}).encode()} | files
    archive = channel / subdir / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        for path, data in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    record = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": subdir}
    record["sha256"] = hashlib.sha256(archive.read_bytes()).hexdigest()
    (channel / subdir / "repodata.json").write_text(json.dumps({"packages": {archive.name: record}}))
    return archive


@pytest.fixture
def channel(tmp_path, monkeypatch):
    folder = tmp_path / "channel"
    for subdir in ("noarch", "linux-64"):
        (folder / subdir).mkdir(parents=True)
        (folder / subdir / "repodata.json").write_text("{}")
    monkeypatch.setenv("ABOUTNESS_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("ABOUTNESS_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        yield folder
        server.shutdown()


@pytest.fixture
def danish(channel, tmp_path):
    import spacy

    model = tmp_path / "model"
    spacy.blank("da").to_disk(model)
    inside = "site-packages/da_core_news_md/da_core_news_md-3.8.0"
    files = {
        f"{inside}/{f.relative_to(model).as_posix()}": f.read_bytes() for f in model.rglob("*") if f.is_file()
    }
    return publish(channel, "noarch", "spacy-model-da_core_news_md", "3.8.0", files)


def test_a_model_is_downloaded_once(danish):
    assert resources.load_spacy("da").lang == "da"
    danish.unlink()
    assert resources.load_spacy("da").lang == "da"


def test_a_damaged_download_is_refused_and_not_kept(danish):
    whole = danish.read_bytes()
    danish.write_bytes(whole[:-100])
    with pytest.raises(AboutnessError, match="damaged"):
        resources.load_spacy("da")
    danish.write_bytes(whole)
    assert resources.load_spacy("da").lang == "da"


def test_a_model_that_the_channel_lacks(channel):
    with pytest.raises(AboutnessError, match="spacy download sl_core_news_sm"):
        resources.load_spacy("sl")


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match="de, el, en"):
        resources.load_spacy("english")


def test_a_language_names_the_packages_that_it_lacks(monkeypatch):
    monkeypatch.setattr(resources, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install sudachipy sudachidict-core"):
        resources.check_language("ja")
    with pytest.raises(InputError, match="pip install spacy-pkuseg"):
        resources.check_language("zh")


def test_reuters_comes_from_the_channel_when_nltks_server_is_down(channel, tmp_path, monkeypatch):
    from nltk import data, downloader

    files = {
        "reuters/cats.txt": b"training/1 cocoa crop\n",
        "reuters/training/1": STORY,
        "other/large": b"...",
    }
    publish(
        channel,
        "linux-64",
        "nltk_data",
        "2022.05.27",
        {f"lib/nltk_data/corpora/{k}": v for k, v in files.items()},
    )
    monkeypatch.setattr(data, "path", [])
    with dead_url() as url:
        monkeypatch.setattr(downloader.Downloader, "DEFAULT_URL", url)
        (story,) = resources.reuters()
    assert story == {
        "id": "1",
        "title": "COCOA CROP <UP>",
        "text": "Rain helped\nthe crop.",
        "labels": ["cocoa", "crop"],
        "split": "train",
    }
    assert os.listdir(tmp_path / "cache" / "nltk" / "corpora") == ["reuters"]


def test_wordnet():
    dog = resources.wordnet().synsets("dog")[0]
    assert "canine.n.02" in {parent.name() for parent in dog.hypernyms()}


def test_a_folder_is_filled_once_by_many(tmp_path):
    fills = []

    def fill(folder):
        fills.append(folder)
        time.sleep(0.2)
        (folder / "file").write_text("whole")

    with ThreadPoolExecutor(4) as threads:
        texts = threads.map(lambda _: (cached(tmp_path / "thing", fill) / "file").read_text(), range(4))
    assert list(texts) == ["whole"] * 4
    assert len(fills) == 1


def test_what_a_killed_process_left_is_thrown_away(tmp_path):
    script = (
        "import os, pathlib, sys; from aboutness.engine.downloads.cache import cached;"
        "cached(pathlib.Path(sys.argv[1]), lambda folder: ((folder / 'half').touch(), os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "thing"]).returncode == 9
    folder = cached(tmp_path / "thing", lambda folder: (folder / "whole").touch())
    assert [file.name for file in folder.glob("[!.]*")] == ["whole"]


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(AboutnessError, match="ABOUTNESS_CACHE"):
        cached(tmp_path / "file" / "thing", print)
