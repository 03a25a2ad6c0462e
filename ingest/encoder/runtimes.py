"""Runs a model: with ONNX Runtime where it has been exported, or else with sentence-transformers."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from ...errors import AboutnessError, InputError
from ..core.arrays import Array
from .files import ONNX, TORCH, ModelFolder, needing, pooling, read_json

_BATCH_TOKENS = 1024
_USUAL_LENGTH = 512
_PROMPT_NAMES = {True: ("query",), False: ("document", "passage", "corpus")}


class Runtime(Protocol):
    def encode(self, texts: Sequence[str], are_queries: bool) -> Array: ...


def start(name: str, folder: ModelFolder) -> Runtime:
    try:
        return _OnnxRuntime(folder) if folder.runtime == ONNX else _TorchRuntime(name, folder)
    except AboutnessError:
        raise
    except Exception as error:  # Neither library has one base class for a model that it cannot read.
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which aboutness never runs"
        else:
            reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"The encoder {name} cannot be loaded: {reason}. Choose another.") from None


def _prompt(folder: ModelFolder, is_query: bool) -> str:
    """What the model was trained to have before a name that is searched for, or before a document."""
    config = read_json(folder.path / "config_sentence_transformers.json")
    prompts = config.get("prompts") or {}
    names = (*_PROMPT_NAMES[is_query], config.get("default_prompt_name"))
    return next((prompts[name] for name in names if prompts.get(name)), "")


class _OnnxRuntime:
    def __init__(self, folder: ModelFolder) -> None:
        with needing(ONNX, "--encoder"):
            import onnxruntime
            from tokenizers import Tokenizer

        self._prompts = {is_query: _prompt(folder, is_query) for is_query in _PROMPT_NAMES}
        self._pooling = pooling(folder.path)
        self._lowers = read_json(folder.path / "sentence_bert_config.json").get("do_lower_case", False)
        self._tokenizer = Tokenizer.from_file(str(folder.path / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._length(folder))
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A worker is given one core in this way. 0 takes them all.
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0") == "1")
        self._session: Any = onnxruntime.InferenceSession(folder.graph, options, ["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str], are_queries: bool) -> Array:
        """Only texts of one length share a batch, so that there is no padding to pay for or to tell."""
        prompted = (self._prompts[are_queries] + text for text in texts)
        ids = [self._tokenizer.encode(text.lower() if self._lowers else text).ids for text in prompted]
        by_length: dict[int, list[int]] = defaultdict(list)
        for row, tokens in enumerate(ids):
            by_length[len(tokens)].append(row)
        vectors = {}
        for length, rows in by_length.items():
            size = max(_BATCH_TOKENS // length, 1)
            for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
                vectors.update(zip(batch, self._run(np.array([ids[row] for row in batch])), strict=True))
        return np.array([vectors[row] for row in range(len(ids))])

    def _run(self, ids: Array) -> Array:
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.zeros_like(ids) + np.arange(ids.shape[1]),
        }
        tokens = self._session.run(None, {one.name: known[one.name] for one in self._session.get_inputs()})[0]
        if self._pooling == "cls":
            return tokens[:, 0].copy()
        return tokens.max(axis=1) if self._pooling == "max" else tokens.mean(axis=1)

    def _length(self, folder: ModelFolder) -> int:
        """In tokens. A bare export says it only in its tokenizer."""
        if stated := read_json(folder.path / "sentence_bert_config.json").get("max_seq_length"):
            return stated
        if not (folder.path / "modules.json").exists() and self._tokenizer.truncation:
            return self._tokenizer.truncation["max_length"]
        return min(
            read_json(folder.path / "tokenizer_config.json").get("model_max_length", _USUAL_LENGTH),
            read_json(folder.path / "config.json").get("max_position_embeddings", _USUAL_LENGTH),
        )


class _TorchRuntime:
    def __init__(self, name: str, folder: ModelFolder) -> None:
        with needing(TORCH, f"{name} has no ONNX export that can be used, so it"):
            from sentence_transformers import SentenceTransformer  # pyright: ignore[reportMissingImports]
            from transformers.utils import logging  # pyright: ignore[reportMissingImports]

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self._prompts = {is_query: _prompt(folder, is_query) for is_query in _PROMPT_NAMES}
        self._model: Any = SentenceTransformer(
            str(folder.path),
            device="cpu",
            trust_remote_code=False,
            local_files_only=True,
            # Or transformers may fetch compiled kernels from the hub, which is code.
            model_kwargs={"use_kernels": False},
        ).float()

    def encode(self, texts: Sequence[str], are_queries: bool) -> Array:
        return self._model.encode(list(texts), prompt=self._prompts[are_queries], show_progress_bar=False)
