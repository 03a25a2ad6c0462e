"""Finds a model's files, in a folder or on the Hugging Face hub, and reads how it is to be run."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import msgspec
import orjson

from ...errors import AboutnessError, InputError

ONNX, TORCH = "onnx", "torch"

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_DESCRIPTIONS = ["*.json"]
_VOCABULARIES = ["*.txt", "*.model"]
_WEIGHTS = ("*.safetensors", "*pytorch_model*.bin")
_ELSEWHERE = ["onnx/*", "openvino/*", "coreml/*", "*/*/*"]  # Other exports, and what no module reads.
_POOLING_FLAGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}
_PLAIN_MODULES = {"Transformer", "Pooling", "Normalize"}
_LANDMARKS = ("config.json", "modules.json")
_EXTRAS = {ONNX: "encoder", TORCH: "encoder-torch"}


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    revision: str
    """Its commit on the hub. Empty for a folder of the user's."""
    runtime: str
    files: list[str]
    """All that the runtime may read."""

    @classmethod
    def find(cls, name: str, revision: str = "", runtime: str = "") -> "ModelFolder":
        """Downloads only what one runtime needs, and never code. Unless given, the lightest is chosen."""
        is_folder = Path(name).is_absolute()
        path = Path(name) if is_folder else _from_hub(name, revision, runtime)
        _check(name, path, listed := _listed(path))
        runtime = runtime or _lightest(path, listed)
        return cls(path, "" if is_folder else path.name, runtime, _needed(listed, runtime))

    @classmethod
    def find_again(cls, name: str, revision: str, runtime: str, checksum: str) -> "ModelFolder":
        """The same files as before. If they have all been downloaded, that takes no network."""
        if revision and (path := _downloaded(name, revision)):
            folder = cls(path, revision, runtime, _needed(_listed(path), runtime))
            if folder.checksum == checksum:
                return folder
        if (folder := cls.find(name, revision, runtime)).checksum != checksum:
            raise InputError(
                f"The encoder {name} has changed since it was learned from, and its vectors would not match. "
                "Put it back, or run `aboutness enrich INDEX --refit` and then any `train` and `cluster`."
            )
        return folder

    @property
    def checksum(self) -> str:
        total = hashlib.sha256()
        for name in self.files:
            with (self.path / name).open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()

    @property
    def graph(self) -> Path:
        return self.path / next(name for name in _GRAPHS if name in self.files)


def read_json(path: Path) -> Any:
    """Empty if there is no such file."""
    try:
        return orjson.loads(path.read_bytes()) if path.is_file() else {}
    except orjson.JSONDecodeError:
        raise InputError(f"{path} is not JSON. Fetch or save the model again.") from None


def pooling(path: Path) -> str | None:
    """How the tokens' vectors become one, or None if that takes more than a mean, a maximum or the first."""
    modules = {one.type.rpartition(".")[2]: one.path for one in _modules(path)}
    if not modules:
        return "mean"
    if "Pooling" not in modules or modules.keys() - _PLAIN_MODULES or modules.get("Transformer"):
        return None
    config = read_json(path / modules["Pooling"] / "config.json")
    flags = [key.removeprefix("pooling_mode_") for key, is_on in config.items() if is_on is True]
    modes = [_POOLING_FLAGS.get(flag) for flag in flags if flag != "include_prompt"]
    mode = config.get("pooling_mode") or (modes[0] if len(modes) == 1 else None)
    return mode if mode in _POOLING_FLAGS.values() and config.get("include_prompt", True) else None


@contextmanager
def needing(runtime: str, what: str) -> Iterator[None]:
    """For the imports of a runtime."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{what} needs {error.name}. Install it: pip install 'aboutness[{_EXTRAS[runtime]}]'"
        ) from None


@dataclass(frozen=True)
class _Module:
    type: str
    path: str


def _modules(path: Path) -> list[_Module]:
    return msgspec.convert(read_json(path / "modules.json") or [], list[_Module])


def _listed(path: Path) -> list[str]:
    """Modules keep their files one folder down. What lies deeper, or is hidden, is not the model's."""
    if not path.is_dir():
        raise InputError(f"There is no folder {path}. Put the encoder there, or name another with --encoder.")
    found = (file for pattern in ("[!.]*", "[!.]*/[!.]*") for file in path.glob(pattern) if file.is_file())
    return sorted(file.relative_to(path).as_posix() for file in found)


def _check(name: str, path: Path, listed: list[str]) -> None:
    if not _matching(listed, [*_GRAPHS, *_WEIGHTS]):
        raise InputError(f"{name} has no weights. Give --encoder a sentence-transformers model.")
    try:
        types = [module.type for module in _modules(path)]
    except msgspec.ValidationError as error:
        raise InputError(
            f"{name} cannot be loaded: in modules.json, {error}. Save the model again."
        ) from None
    if not all(one.startswith("sentence_transformers.") for one in types):
        raise InputError(f"{name} needs code of its own, which aboutness never runs. Choose another encoder.")


def _lightest(path: Path, listed: list[str]) -> str:
    return (
        ONNX if _matching(listed, list(_GRAPHS)) and "tokenizer.json" in listed and pooling(path) else TORCH
    )


def _needed(listed: list[str], runtime: str) -> list[str]:
    own = sorted(set(listed).difference(_matching(listed, _ELSEWHERE)))
    if runtime == ONNX:
        graph = next((name for name in _GRAPHS if name in listed), _GRAPHS[0])
        return _matching(own, _DESCRIPTIONS) + _matching(listed, [graph, f"{graph}?data"])
    # Older models have each module's weights twice, the second time as a pickle.
    safe = _matching(own, [_WEIGHTS[0]])
    folders = {Path(name).parent for name in safe}
    pickled = [name for name in _matching(own, [_WEIGHTS[1]]) if Path(name).parent not in folders]
    return _matching(own, _DESCRIPTIONS + _VOCABULARIES) + safe + pickled


def _matching(names: list[str], patterns: list[str]) -> list[str]:
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def _downloaded(name: str, revision: str | None) -> Path | None:
    """The model's folder in the hub's cache. It may lack some files."""
    with needing(ONNX, "--encoder"):
        from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # No model could have this name.
        known = (try_to_load_from_cache(name, file, revision=revision) for file in _LANDMARKS)
        return next((Path(file).parent for file in known if isinstance(file, str)), None)
    return None


def _from_hub(name: str, revision: str, runtime: str) -> Path:
    with needing(ONNX, "--encoder"):
        from huggingface_hub import HfApi, snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

    def fetched(files: list[str]) -> Path:
        # By its branch if none is pinned, so that the cache can answer for that without a network.
        return Path(str(snapshot_download(name, revision=revision or None, allow_patterns=files)))

    disable_progress_bars()
    try:
        info = HfApi().model_info(name, revision=revision or None)
        listed = sorted(file.rfilename for file in info.siblings or ())
        _check(name, path := fetched(_matching(_needed(listed, ONNX), _DESCRIPTIONS)), listed)
        return fetched(_needed(listed, runtime or _lightest(path, listed)))
    except AboutnessError:
        raise
    except Exception as error:  # The hub's client has no one base class for what it raises.
        if not revision and (path := _downloaded(name, None)):
            return path
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(
            f"The encoder {name!r} is no folder here, and the Hugging Face hub did not give it: {reason}\n"
            "Check its name, which is like sentence-transformers/all-MiniLM-L6-v2, or give a folder."
        ) from None
