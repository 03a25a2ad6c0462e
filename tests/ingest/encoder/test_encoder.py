"""Finding, pinning and running an encoder."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from aboutness.errors import InputError
from aboutness.ingest.encoder import encoder as encoding
from aboutness.ingest.encoder.encoder import Encoder
from aboutness.ingest.encoder.files import ModelFolder
from aboutness.ingest.encoder.steadiness import steadied
from aboutness.ingest.encoder.vector_cache import VectorCache
from aboutness.mappings.settings import Settings

TEXTS = ["The striker scored twice.", "A late goal won the football match.", "Bond yields rose again."]
MODULES = [
    {"path": path, "type": f"sentence_transformers.models.{kind}", "name": kind, "idx": n}
    for n, (path, kind) in enumerate([("", "Transformer"), ("1_Pooling", "Pooling")])
]
MEAN = {"modules.json": MODULES, "1_Pooling/config.json": {"pooling_mode_mean_tokens": True}}


@pytest.fixture
def saved(encoder, tmp_path):
    """Makes a folder with the model's files, and these as well or instead."""
    source = ModelFolder.find(encoder.name, encoder.revision, encoder.runtime)

    def save(configs):
        folder = tmp_path / f"model-{len(list(tmp_path.iterdir()))}"
        for name in {*source.files, *configs}:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if name in configs:
                (folder / name).write_text(json.dumps(configs[name]))
            else:
                (folder / name).symlink_to(source.path / name)
        return folder

    return save


def test_like_texts_get_like_vectors_and_a_blank_gets_none(encoder):
    *vectors, blank, odd = encoder.of_documents([*TEXTS, " ", "half a pair \ud83d"])
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert np.allclose(np.linalg.norm([*vectors, odd], axis=1), 1, atol=1e-3) and not blank.any()
    assert (encoder.width, encoder.is_multilingual, len(encoder.revision)) == (384, False, 40)
    assert encoder.of([]).shape == (0, 384)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    texts, runtime = [*TEXTS, "The keeper saved twice.", "word " * 2000], encoder.load()
    alone = np.vstack([runtime.encode([text], False) for text in texts])
    assert np.allclose(runtime.encode(texts, False), alone, atol=1e-6)


def test_a_pinned_model_needs_no_network(encoder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.HfApi.model_info", lambda *_, **__: pytest.fail("It asked the hub."))
    assert ModelFolder.find_again(encoder.name, encoder.revision, encoder.runtime, encoder.checksum).files


def test_a_downloaded_model_can_be_chosen_while_the_hub_is_out_of_reach(encoder, monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.HfApi.model_info", unreachable)
    assert Encoder.pinned(encoder.name) == encoder
    with pytest.raises(InputError, match=r"(?s)'nobody/nothing' is no folder.*no route.*Check its name"):
        Encoder.pinned("nobody/nothing")


def test_a_folders_pooling_length_and_prompts_are_honoured(encoder, saved):
    def vectors(configs):
        own = Encoder.pinned(str(saved(MEAN | configs)))
        return own.of(TEXTS[:1])[0], own.of_documents(TEXTS[:1])[0]

    first, _ = vectors({"1_Pooling/config.json": {"pooling_mode": "cls"}})
    assert 0 < first @ encoder.of(TEXTS[:1])[0] < 0.9
    cut, _ = vectors({"sentence_bert_config.json": {"max_seq_length": 4}})
    assert np.allclose(cut, encoder.of(["The striker"])[0], atol=1e-4)
    prompted = vectors({"config_sentence_transformers.json": {"prompts": {"query": "q: ", "passage": "p: "}}})
    assert np.allclose(prompted, encoder.of([f"q: {TEXTS[0]}", f"p: {TEXTS[0]}"]), atol=1e-4)


def test_a_changed_folder_is_refused(saved):
    pinned = Encoder.pinned(str(folder := saved(MEAN)))
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    encoding._runtime.cache_clear()
    with pytest.raises(InputError, match=r"has changed.*--refit"):
        pinned.of(TEXTS)


@pytest.mark.parametrize(
    ("configs", "message"),
    [
        ({"modules.json": [{"path": "", "type": "custom_st.Transformer"}]}, "code of its own"),
        ({"modules.json": {"not": "modules"}}, "cannot be loaded"),
        ({"onnx/model.onnx": "cut short"}, "cannot be loaded"),
        ({"1_Pooling/config.json": {"pooling_mode_lasttoken": True}}, r"aboutness\[encoder-torch\]"),
    ],
)
def test_a_model_that_cannot_be_run_says_why(saved, monkeypatch, configs, message):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=message):
        Encoder.pinned(str(saved(MEAN | configs)))


def test_a_missing_extra_or_folder_says_what_to_do(tmp_path, monkeypatch):
    for folder, message in ((tmp_path, "has no weights"), (tmp_path / "gone", "There is no folder")):
        with pytest.raises(InputError, match=message):
            Encoder.pinned(str(folder))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(InputError, match=r"pip install 'aboutness\[encoder\]'"):
        Encoder.pinned("some/model")


def test_a_folder_is_stored_by_its_absolute_path(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    monkeypatch.chdir(tmp_path)
    assert Settings(encoder="model").encoder == Settings(encoder=tmp_path / "model").encoder
    assert Settings(encoder="some/model").encoder == "some/model"


def test_the_cache_is_bounded_holds_no_text_and_may_be_damaged(encoder, monkeypatch):
    cache = VectorCache(encoder.checksum)
    expected = encoder.of(TEXTS)
    assert b"striker" not in cache.file.read_bytes()
    assert np.array_equal(replace(encoder, name="/not/loaded").of(TEXTS), expected)
    monkeypatch.setattr("aboutness.ingest.encoder.vector_cache.MOST_VECTORS", 2)
    cache.put({b"a": b"1", b"b": b"2", b"c": b"3"})
    assert cache.get([b"a", b"b", b"c"]) == {b"b": b"2", b"c": b"3"}
    cache.file.write_bytes(b"not a database" * 100)
    assert np.array_equal(encoder.of(TEXTS), expected)


@pytest.mark.parametrize(
    ("labels", "scores", "expected"),
    [(["a"], [0.803], [0.8]), (["a"], [0.9], [0.9]), (["b"], [0.803], [0.803])],
)
def test_only_a_real_change_of_score_is_written(labels, scores, expected):
    written = {"labels": ["a"], "label_scores": [0.8]}
    assert steadied({"labels": labels, "label_scores": scores}, written)["label_scores"] == expected
