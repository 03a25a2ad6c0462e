"""The local node: a real OpenSearch on loopback, for trying things out and for tests."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import psutil
import urllib3

from ...errors import AboutnessError
from ...progress import SILENT, Progress
from ..downloads.cache import cached
from . import guard, program

_HOST = "127.0.0.1"
_HEALTH = "_cluster/health?wait_for_status=yellow&timeout=2s"
_START_SECONDS = 300
_STOP_SECONDS = 60
_SETTINGS = {
    "network.host": _HOST,
    # With no origin allowed, this refuses what a web page sends. Else any could delete by a plain POST.
    "http.cors.enabled": True,
    # The usual watermarks are percentages, which a laptop with tens of gigabytes free may be past.
    "cluster.routing.allocation.disk.watermark.low": "300mb",
    "cluster.routing.allocation.disk.watermark.high": "200mb",
    "cluster.routing.allocation.disk.watermark.flood_stage": "100mb",
}
_LOGGING = """\
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{ISO8601} %p [%node_name] %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
"""
_POLL_SECONDS = 0.1
_REAP_SECONDS = 5
_HEALTH_SECONDS = 10
_NAME_DIGITS = 8


@dataclass
class _State:
    """What outlives a run of the node."""

    name: str = field(default_factory=lambda: f"aboutness-{uuid.uuid4().hex[:_NAME_DIGITS]}")
    pid: int = 0
    http_port: int = 0
    transport_port: int = 0


class Node:
    """A node that keeps its data in `folder`. It keeps its port too, for as long as that is free.

    `settings` are added to OpenSearch's own. With `join`, it becomes part of that running node's cluster.
    A `detached` node is not ended by signals to the terminal or process group that started it.
    """

    _FOUNDERS_SETTING = "cluster.initial_cluster_manager_nodes"

    def __init__(
        self,
        folder: Path,
        settings: Mapping[str, object] | None = None,
        *,
        join: "Node | None" = None,
        detached: bool = True,
    ) -> None:
        self.folder = folder
        self.log = folder / "node.log"
        self.settings = dict(settings or {})
        self._founder = join or self
        self._detached = detached
        self._files = folder / "files"
        self._child: subprocess.Popen[Any] | None = None

    @classmethod
    def default(cls) -> "Node":
        """The node that commands use when no engine is named."""
        return cls(program.local_dir() / f"node-{program.version()}")

    @classmethod
    @contextmanager
    def temporary(
        cls, settings: Mapping[str, object] | None = None, *, join: "Node | None" = None
    ) -> Iterator["Node"]:
        """A node, not yet started, that is ended and deleted afterwards."""
        folder = Path(tempfile.mkdtemp(prefix="temporary-", dir=program.install().parent))
        node = cls(folder, settings, join=join, detached=False)
        try:
            yield node
        finally:
            node.kill()
            shutil.rmtree(folder, ignore_errors=True)

    @property
    def url(self) -> str | None:
        """Its URL while it runs, otherwise None."""
        return f"http://{_HOST}:{self._state().http_port}" if self._process() else None

    @property
    def is_private(self) -> bool:
        """Whether it is running, and refuses other accounts."""
        with suppress(psutil.Error):
            if process := self._process():
                return any(word.startswith(guard.CLIENTS_OPTION) for word in process.cmdline())
        return False

    def start(self, progress: Progress = SILENT) -> str:
        """Installs and starts the node unless it is running, waits until it serves, and returns its URL."""
        from filelock import FileLock

        prefix = program.install(progress)
        cached(self._files, self._lay_out)
        with FileLock(self.folder / "start.lock"):
            if not self._process():
                progress.start(f"Starting OpenSearch {program.version()}")
                self._launch(prefix)
            return self._wait_until_ready()

    def stop(self) -> bool:
        """Shuts the node down and keeps its data. Says whether it was running."""
        process = self._process()
        if process:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
            self._wait_until_gone(process)
            self.kill()
        return process is not None

    def kill(self) -> None:
        """Ends the node at once, as a crash would."""
        if process := self._process():
            with suppress(psutil.NoSuchProcess):
                process.kill()
            self._wait_until_gone(process)

    def _state(self) -> _State:
        try:
            return _State(**json.loads((self.folder / "node.json").read_bytes()))
        except (OSError, ValueError):
            return _State()

    def _process(self) -> psutil.Process | None:
        """The running node. After a reboot its process id may be another program's."""
        state = self._state()
        with suppress(psutil.Error):
            if state.pid and f"-Enode.name={state.name}" in (process := psutil.Process(state.pid)).cmdline():
                return process
        return None

    def _launch(self, prefix: Path) -> None:
        state = self._state()
        state.http_port, state.transport_port = _free_ports(state.http_port, state.transport_port)
        founder = state if self._founder is self else self._founder._state()
        settings = _SETTINGS | {
            "node.name": state.name,
            "cluster.name": founder.name,
            self._FOUNDERS_SETTING: founder.name,
            "discovery.seed_hosts": f"{_HOST}:{founder.transport_port}",
            "http.port": state.http_port,
            "transport.port": state.transport_port,
            "path.data": self._files / "data",
            "path.logs": self._files / "tmp",
        }
        options = [f"-E{name}={_text(value)}" for name, value in (settings | self.settings).items()]
        self._child = self._spawn(self._command(prefix) + options, program.home(prefix))
        state.pid = self._child.pid
        draft = self.folder / "node.json.new"
        draft.write_text(json.dumps(asdict(state)))
        draft.replace(self.folder / "node.json")

    def _command(self, prefix: Path) -> list[str]:
        config, temporary = self._files / "config", self._files / "tmp"
        return program.command(prefix, guard.guarded_home(prefix), config, temporary, guard.java_options())

    def _configuration(self) -> dict[str, str]:
        """The text of each file in the node's `config` folder."""
        return {"log4j2.properties": _LOGGING}

    def _lay_out(self, files: Path) -> None:
        """Makes the node's own folders. Root must not write there again: links could be planted."""
        made = [files / name for name in ("config", "data", "tmp")]
        for folder in made:
            folder.mkdir(0o700)
        for name, text in self._configuration().items():
            made.append(files / "config" / name)
            made[-1].write_text(text)
        if account := program.unprivileged_account():
            files.chmod(0o755)
            for path in reversed(made):
                shutil.chown(path, *account)

    def _spawn(self, command: list[str], home: Path) -> "subprocess.Popen[Any]":
        options: dict[str, Any] = {"start_new_session": self._detached}
        if sys.platform == "win32" and self._detached:
            options = {"creationflags": subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP}
        options |= {"env": program.environment(), "cwd": home, "stdin": subprocess.DEVNULL}
        if account := program.unprivileged_account():
            self.folder.chmod(0o755)
            options |= {"user": account[0], "group": account[1], "extra_groups": []}
        try:
            # An error in the log may quote a document. A new file is one that nobody else has open.
            self.log.unlink(missing_ok=True)
            self.log.touch(0o600)
            with self.log.open("wb") as log:
                return subprocess.Popen(command, stdout=log, stderr=log, **options)
        except OSError as error:
            raise program.unrunnable(error) from None

    def _wait_until_ready(self) -> str:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            if url := self.url:
                if _is_ready(url):
                    return url
            elif not self._child or self._child.poll() is not None:
                raise AboutnessError(f"The local node stopped while starting. {self._last_words()}")
            time.sleep(_POLL_SECONDS)
        raise AboutnessError(f"The local node was not ready in {_START_SECONDS} s. {self._last_words()}")

    def _wait_until_gone(self, process: psutil.Process) -> None:
        with suppress(psutil.Error):
            deadline = time.monotonic() + _STOP_SECONDS
            # Not `process.wait`: in a container that reaps no orphans, the node stays a zombie for ever.
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(_REAP_SECONDS)

    def _last_words(self) -> str:
        lines = self.log.read_text("utf-8", "replace").splitlines()
        errors = [line for line in lines if "Exception" in line or "ERROR" in line] or lines
        return "\n".join([f"Its log is {self.log}", *errors[-1:]])


def _is_ready(url: str) -> bool:
    """Whether every index is back. The engine answers 408 until then."""
    try:
        return (
            urllib3.request("GET", f"{url}/{_HEALTH}", retries=False, timeout=_HEALTH_SECONDS).status == 200
        )
    except urllib3.exceptions.HTTPError:
        return False


def _free_ports(*preferred: int) -> list[int]:
    def listen(port: int) -> socket.socket:
        try:
            return socket.create_server((_HOST, port))
        except OSError:
            return socket.create_server((_HOST, 0))

    listeners = [listen(port) for port in preferred]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
