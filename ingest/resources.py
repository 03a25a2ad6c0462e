"""Language models and corpora, fetched into the cache on first use."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.downloads.cache import cache_dir, cached, is_cached, usual_permissions
from ..errors import AboutnessError, InputError
from ..mappings import Json
from ..mappings.arguments import several
from ..mappings.languages import NAMES, language_name
from ..progress import SILENT, Progress
from .core.arrays import Array

if TYPE_CHECKING:
    from nltk.corpus.reader import WordNetCorpusReader
    from spacy.language import Language

LANGUAGES = tuple(NAMES)
# As each model's meta.json has it. conda-forge's own records say MIT of them all.
_NON_COMMERCIAL = {"el": "CC BY-NC-SA 3.0", "it": "CC BY-NC-SA 3.0"}
_ALSO_NEEDS = {
    "ja": ("sudachipy", "sudachidict_core"),
    "ru": ("pymorphy3",),
    "uk": ("pymorphy3", "pymorphy3_dicts_uk"),
    "zh": ("spacy_pkuseg",),
}
_CORPORA = ("reuters", "wordnet")
_PROBE_SECONDS = 5


def check_code(language: str) -> None:
    if language not in LANGUAGES:
        raise InputError(
            f"There is no model for the language '{language}'. There are models for: {', '.join(LANGUAGES)}."
        )


def check_licence(language: str) -> None:
    """Raises `InputError` if `load_spacy` would fetch a model that is not for commercial use."""
    if (licence := _NON_COMMERCIAL.get(language)) and not (
        _package(language) or is_cached(_folder(language))
    ):
        raise InputError(
            f"spaCy's model for {language_name(language)} is not for commercial use ({licence}), so it is "
            "not fetched unasked. To accept that, name it in --language, or run: "
            f"{_download_command(language)}"
        )


def check_language(language: str) -> None:
    """Raises `InputError` unless `load_spacy` can be expected to work. It downloads nothing."""
    check_code(language)
    if missing := [name for name in _ALSO_NEEDS.get(language, ()) if not find_spec(name)]:
        names = " ".join(missing).replace("_", "-")
        raise InputError(f"The language '{language}' needs more packages. Run: pip install {names}")


def load_spacy(language: str, *, exclude: Sequence[str] = (), progress: Progress = SILENT) -> "Language":
    """spaCy's smallest installed model for the language, or else the smallest that can be downloaded."""
    import spacy

    check_language(language)
    model = _package(language) or cached(_folder(language), partial(_fetch_model, language, progress))
    return spacy.load(model, exclude=list(several(exclude)))


def _model_names(language: str) -> list[str]:
    genre = "web" if language in ("en", "zh") else "news"
    return [f"{language}_core_{genre}_{size}" for size in ("sm", "md", "lg")]


def _package(language: str) -> str | None:
    import spacy

    return next(filter(spacy.util.is_package, _model_names(language)), None)


def _folder(language: str) -> Path:
    return cache_dir() / "spacy" / language


def _download_command(language: str) -> str:
    return f"python -m spacy download {_model_names(language)[0]}"


def _fetch_model(language: str, progress: Progress, folder: Path) -> None:
    from ..engine.downloads import packages

    title, remedy = f"spaCy's model for '{language}'", _download_command(language)
    try:
        record = packages.find(
            [f"spacy-model-{name} 3.8.*" for name in _model_names(language)], "noarch", title
        )
        if record:
            name = record.name.normalized.removeprefix("spacy-model-")
            packages.unpack(
                record, {f"site-packages/{name}/{name}-{record.version}": folder}, title, progress
            )
    except AboutnessError as error:
        raise AboutnessError(f"{error} Or install it: {remedy}") from None
    if not record:
        raise AboutnessError(f"conda-forge does not have {title}. Run: {remedy}")


def mapped_arrays(name: str, arrays: Sequence[str], make: Callable[[], list[Array]]) -> list[Array]:
    """What `make` gives, made once and kept in the cache, where all processes map the same files."""

    def save(folder: Path) -> None:
        for file, array in zip(arrays, make(), strict=True):
            np.save(folder / f"{file}.npy", array)

    try:
        folder = cached(cache_dir() / name, save)
    except AboutnessError:  # English must work where nothing can be written.
        return make()
    return [np.asarray(np.load(folder / f"{file}.npy", mmap_mode="r")) for file in arrays]


def wordnet(progress: Progress = SILENT) -> "WordNetCorpusReader":
    """WordNet 3.0. The reader is made once a process."""
    _corpus("wordnet", progress)
    return _wordnet_reader()


@cache
def _wordnet_reader() -> "WordNetCorpusReader":
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would spend seconds on a map that only other languages need."""

    with warnings.catch_warnings(action="ignore"):
        return EnglishWordNet(_installed("wordnet"), None)


def reuters(progress: Progress = SILENT) -> Iterator[Json]:
    """The 10,788 stories of Reuters-21578 (ApteMod), with `id`, `title`, `text`, `labels` and `split`."""
    return _stories(_corpus("reuters", progress))


def _stories(root: Any) -> Iterator[Json]:
    def read(name: str) -> str:
        with root.join(name).open() as file:
            return file.read().decode("latin-1").replace("&lt;", "<")

    for name, *labels in map(str.split, read("cats.txt").splitlines()):
        split, _, number = name.partition("/")
        title, _, text = read(name).partition("\n")
        yield {
            "id": number,
            "title": title.strip(),
            "text": "\n".join(line.removeprefix("  ") for line in text.splitlines()).strip(),
            "labels": labels,
            "split": split.removesuffix("ing"),
        }


def _installed(name: str) -> Any:
    """NLTK's pointer to a corpus on its search path, which may be a folder or a zip file."""
    import nltk

    try:
        return nltk.data.find(f"corpora/{name}")
    except LookupError:
        return nltk.data.find(f"corpora/{name}.zip/{name}/")


def _corpus(name: str, progress: Progress) -> Any:
    import nltk

    try:
        return _installed(name)
    except LookupError:
        folder = cache_dir() / "nltk"
        if str(folder) not in nltk.data.path:
            nltk.data.path.append(str(folder))
        cached(folder, partial(_fetch_corpora, progress))
        return _installed(name)


def _fetch_corpora(progress: Progress, folder: Path) -> None:
    """Fetches them together: they are small, and the fallback is one large archive."""
    from ..engine.downloads import packages

    title = "WordNet and Reuters"
    # NLTK refuses files that other accounts can write.
    with usual_permissions():
        if _download_from_nltk(folder, title, progress):
            return
        progress.note(
            "NLTK's server cannot be reached. Taking the same files from conda-forge, which is slower."
        )
        # The files are the same on every platform, but only this one has a recent build.
        record = packages.find(["nltk_data >=2022"], "linux-64", title)
        if not record:
            raise AboutnessError(
                f"Cannot download {title}. Run: python -m nltk.downloader {' '.join(_CORPORA)}"
            )
        places = {f"lib/nltk_data/corpora/{name}": folder / "corpora" / name for name in _CORPORA}
        packages.unpack(record, places, title, progress)


def _download_from_nltk(folder: Path, title: str, progress: Progress) -> bool:
    from urllib.request import urlopen

    from nltk.downloader import Downloader, ErrorMessage

    downloader = Downloader()
    try:
        # NLTK itself would wait two minutes on a network that drops its packets.
        urlopen(downloader.url, timeout=_PROBE_SECONDS).close()
        progress.start(f"Downloading {title}")
        reports = downloader.incr_download(list(_CORPORA), str(folder))
        return not any(isinstance(report, ErrorMessage) for report in reports)
    except (OSError, ValueError, SyntaxError):
        return False


def vectors_folder() -> Path:
    """Where the vectors that encoders have made are kept."""
    return cache_dir() / "vectors"
