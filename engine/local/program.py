"""OpenSearch as a program on this machine: where it is installed, who runs it, and its command line."""

import hashlib
import os
import shutil
import stat
import sys
from pathlib import Path

import psutil
from platformdirs import site_cache_path

from ...errors import AboutnessError, InputError
from ...progress import SILENT, Progress
from ..downloads.cache import cache_dir, cached, unwritable, usual_permissions

# For each version of OpenSearch, the Java that it runs on and the options that only it needs.
_VERSIONS = {
    "3.5": (
        "openjdk >=21,<26",
        "-javaagent:agent/opensearch-agent.jar --enable-native-access=ALL-UNNAMED "
        "--add-opens=java.base/java.nio=ALL-UNNAMED -Djava.locale.providers=SPI,CLDR",
    ),
    "2.19": ("openjdk 21.*", "-Djava.security.manager=allow -Djava.locale.providers=SPI,COMPAT"),
}
_JAVA_OPTIONS = (
    "-XX:+UseG1GC -XX:+ExitOnOutOfMemoryError -Xss1m -Dfile.encoding=UTF-8 -Djava.awt.headless=true "
    "-Djna.nosys=true -Dio.netty.noUnsafe=true -Dio.netty.noKeySetOptimization=true "
    "-Dio.netty.recycler.maxCapacityPerThread=0 -Dio.netty.allocator.numDirectArenas=0 "
    "-Dlog4j.shutdownHookEnabled=false -Dlog4j2.disable.jmx=true -Dopensearch.distribution.type=tar "
    "-Dopensearch.bundled_jdk=false -Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1"
)
_NOBODY = 65_534
_DIGEST_DIGITS = 8
_MEGABYTE = 2**20
# The heap is this share of the memory, within bounds that are in megabytes.
_HEAP_SHARE = 0.25
_LEAST_HEAP, _FIRST_HEAP, _MOST_HEAP = 512, 1_024, 4_096


def version() -> str:
    """The version of OpenSearch that the local node runs: $ABOUTNESS_LOCAL_VERSION, or else the newest."""
    chosen = os.environ.get("ABOUTNESS_LOCAL_VERSION") or next(iter(_VERSIONS))
    if chosen not in _VERSIONS:
        raise InputError(f"ABOUTNESS_LOCAL_VERSION is '{chosen}'. Set it to {' or '.join(_VERSIONS)}.")
    return chosen


def unprivileged_account() -> tuple[int, int] | None:
    """The user and group that run the node in place of root, whom OpenSearch refuses; else None."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return None
    import pwd

    try:
        nobody = pwd.getpwnam("nobody")
    except KeyError:
        return _NOBODY, _NOBODY
    return nobody.pw_uid, nobody.pw_gid


def local_dir() -> Path:
    """The folder for the program and its nodes. Root's cache is seldom one that another user can reach."""
    folder = cache_dir() / "local"
    if not unprivileged_account() or _is_shareable(folder):
        return folder
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:_DIGEST_DIGITS]
    shared = site_cache_path("aboutness").resolve() / name
    if not _is_shareable(shared):
        raise AboutnessError(
            f"The local node cannot run as root, and {shared} is no safe place for another user to run it. "
            "Set ABOUTNESS_CACHE to a folder that everyone can read and only root can write."
        )
    return shared


def _is_shareable(folder: Path) -> bool:
    """Whether everyone can reach the folder, and only root can have put it there or can replace it."""
    for part in (folder, *folder.parents):
        if os.path.lexists(part):
            status = part.lstat()
            guarded = not status.st_mode & 0o022 or (status.st_mode & stat.S_ISVTX and part != folder)
            if not (status.st_uid == 0 and status.st_mode & stat.S_IXOTH and guarded):
                return False
    return True


def install(progress: Progress = SILENT) -> Path:
    """Installs OpenSearch and Java, unless they are there already, and returns their folder."""

    def fill(prefix: Path) -> None:
        from ..downloads import packages

        specs = [f"opensearch {version()}.*", _VERSIONS[version()][0]]
        packages.install(specs, prefix, f"OpenSearch {version()} and Java", progress)
        (home(prefix) / "plugins").mkdir(exist_ok=True)

    folder = local_dir()
    # The unprivileged user must be able to read the program.
    with usual_permissions():
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(folder, error) from None
        # Asked again now that it exists: another account may have made it first.
        return cached(local_dir() / f"opensearch-{version()}", fill)


def home(prefix: Path) -> Path:
    return prefix / "libexec" / "opensearch"


def java(prefix: Path, tool: str = "java") -> str:
    folders = (prefix / "lib" / "jvm" / "bin", prefix / "Library" / "lib" / "jvm" / "bin", prefix / "bin")
    found = shutil.which(tool, path=os.pathsep.join(map(str, folders)))
    if not found:
        raise AboutnessError(f"Java is missing from {prefix}. Delete that folder and run this again.")
    return found


def environment() -> dict[str, str]:
    """The user's secrets and Java options are none of the node's business."""
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TEMP") if name in os.environ}
    return kept | {"LC_ALL": "C.UTF-8"}


def unrunnable(error: OSError) -> AboutnessError:
    return AboutnessError(
        f"Cannot run the local node: {error}. Set ABOUTNESS_CACHE to a folder where programs may run."
    )


def command(prefix: Path, twin: Path, config: Path, temporary: Path, options: list[str]) -> list[str]:
    """Runs Java directly, since the package's launcher needs bash. Run it in the program's `home`.

    OpenSearch is loaded from `twin`, which is laid out as that home is. `options` are for Java.
    """
    heap = min(max(int(psutil.virtual_memory().total * _HEAP_SHARE / _MEGABYTE), _LEAST_HEAP), _MOST_HEAP)
    return [
        java(prefix),
        f"-Xms{min(heap, _FIRST_HEAP)}m",
        f"-Xmx{heap}m",
        *_JAVA_OPTIONS.split(),
        *_VERSIONS[version()][1].split(),
        *options,
        f"-Djava.io.tmpdir={temporary}",
        f"-Dopensearch.path.home={twin}",
        f"-Dopensearch.path.conf={config}",
        "-cp",
        str(twin / "lib" / "*"),
        "org.opensearch.bootstrap.OpenSearch",
    ]
