"""A model that has no ONNX export. These need the extra `encoder-torch`: `make test-torch`."""

import json
from importlib.util import find_spec

import numpy as np
import pytest

from aboutness.errors import InputError
from aboutness.ingest.encoder.encoder import Encoder
from aboutness.ingest.encoder.files import TORCH, ModelFolder

pytestmark = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs `make test-torch`")

TEXTS = ["The striker scored twice.", "Bond yields rose again, and the currency weakened."]


@pytest.fixture
def folder(tmp_path):
    source = ModelFolder.find("sentence-transformers/all-MiniLM-L6-v2", runtime=TORCH)
    for name in source.files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(source.path / name)
    return tmp_path


def test_both_runtimes_give_the_same_vectors(folder, encoder):
    own = Encoder.pinned(str(folder))
    assert own.runtime == TORCH and np.allclose(own.of(TEXTS), encoder.of(TEXTS), atol=1e-4)


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    (folder / "config.json").unlink()
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(InputError, match="code of its own"):
        Encoder.pinned(str(folder))
    assert not (folder / "ran").exists()
