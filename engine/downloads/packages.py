"""Downloads from conda-forge, with no conda installed. $ABOUTNESS_CHANNEL is a mirror's URL."""

import asyncio
import hashlib
import os
import shutil
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import Any, BinaryIO, TypeVar

import rattler
from rattler import Client, Gateway, RepoDataRecord, VirtualPackage
from rattler.package_streaming import PackageArchive, download_to_writer

from ...errors import AboutnessError
from ...progress import Progress
from .cache import cache_dir, cached

T = TypeVar("T")
_CAUSE_CHARACTERS = 300
_MEGABYTE = 1e6


def install(specs: Sequence[str], prefix: Path, title: str, progress: Progress) -> None:
    """Installs programs with what they depend on. A package that arrived whole is never fetched again."""

    async def work() -> None:
        machine = VirtualPackage.detect()
        records = await rattler.solve([_channel()], specs, _gateway(), virtual_packages=machine)
        _announce(title, records, progress)
        reporter: Any = _Reporter(progress)
        await rattler.install(records, prefix, cache_dir=prefix.parent / "packages", reporter=reporter)

    _run(work(), title)


def find(specs: Sequence[str], subdir: Any, title: str) -> RepoDataRecord | None:
    """The newest package that fits the first of the specs that any fits."""

    async def work() -> RepoDataRecord | None:
        gateway = _gateway()
        for spec in specs:
            found = await gateway.query([_channel()], [subdir], [spec], recursive=False)
            if records := [record for source in found for record in source]:
                return max(records, key=lambda record: (record.version, record.build_number))
        return None

    return _run(work(), title)


def unpack(record: RepoDataRecord, folders: Mapping[str, Path], title: str, progress: Progress) -> None:
    """Copies some of a package's folders to the given places. The rest never reaches the disk."""

    def place(name: str) -> Path | None:
        for inside, outside in folders.items():
            if name.startswith(f"{inside}/") and ".." not in name:
                return outside.joinpath(*name.removeprefix(inside).split("/"))
        return None

    async def work(archive: Path) -> None:
        package = await PackageArchive.from_path(archive)
        listed = (await package.paths_json()).paths
        left = {entry.relative_path.as_posix() for entry in listed if place(entry.relative_path.as_posix())}
        progress.start(f"Unpacking {title}", sum(entry.size_in_bytes or 0 for entry in listed))
        async for entry in package.stream():
            progress.advance(entry.size)
            if entry.is_file and (target := place(entry.name)):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(await entry.read())
            left.discard(entry.name)
            if not left:
                break

    archive = _download(record, title, progress)
    _run(work(archive), title)
    shutil.rmtree(archive.parent, ignore_errors=True)


def _download(record: RepoDataRecord, title: str, progress: Progress) -> Path:
    """The package's archive, checked against its published hash."""
    name = Path(record.file_name).name

    async def work(writer: _Writer) -> None:
        await download_to_writer(Client.default_client(), record.url, writer)
        if record.sha256 not in (None, writer.hash.digest()):
            raise ValueError("the file arrived damaged")

    def fill(folder: Path) -> None:
        _announce(title, [record], progress)
        with (folder / name).open("wb") as file:
            _run(work(_Writer(file, progress)), title)

    return cached(cache_dir() / "downloads" / name, fill) / name


def _channel() -> str:
    return os.environ.get("ABOUTNESS_CHANNEL") or "conda-forge"


def _gateway() -> Gateway:
    return Gateway(cache_dir() / "repodata", client=Client.default_client())


def _announce(title: str, records: Sequence[RepoDataRecord], progress: Progress) -> None:
    size = sum(record.size or 0 for record in records)
    progress.start(f"Downloading {title} ({size / _MEGABYTE:.0f} MB, once)", size)


def _run(work: Coroutine[Any, Any, T], title: str) -> T:
    """Runs in a thread, since the caller's may have an event loop already, as a notebook's has."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(asyncio.run(work))
        except Exception as error:  # rattler's errors share no narrower base
            result.set_exception(error)

    Thread(target=run, daemon=True).start()
    if error := result.exception():
        cause = " ".join(str(error).split())[:_CAUSE_CHARACTERS].rstrip(".")
        raise AboutnessError(
            f"Cannot download {title}: {cause}. Check the network and the disk, and run this again. "
            "docs/install.md says how to do without a network."
        )
    return result.result()


class _Writer:
    def __init__(self, file: BinaryIO, progress: Progress) -> None:
        self.file, self.progress, self.hash = file, progress, hashlib.sha256()

    def write(self, chunk: bytes) -> int:
        self.hash.update(chunk)
        self.progress.advance(len(chunk))
        return self.file.write(chunk)


class _Reporter:
    """The part of rattler's `InstallerReporter` that counts bytes."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.received: list[int] = []

    def on_download_start(self, cache_entry: int) -> int:
        self.received.append(0)
        return len(self.received) - 1

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.progress.advance(progress - self.received[download_idx])
        self.received[download_idx] = progress
