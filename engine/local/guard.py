"""Builds `Guard.java` into OpenSearch, which has no security plugin, and tells it whom to admit."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from ...errors import AboutnessError
from ..downloads.cache import cached, usual_permissions
from . import program
from .accounts import own_accounts

CLIENTS_OPTION = "-Daboutness.clients="

_SOURCE = Path(__file__).with_name("Guard.java")
_BASE_CLASS = "org.opensearch.transport.Netty4ModulePlugin"
_MODULE = Path("modules", "transport-netty4")
_GRANT = """
grant {
  permission java.io.FilePermission "/proc/net/tcp", "read";
  permission java.io.FilePermission "/proc/net/tcp6", "read";
};
"""
_DIGEST_DIGITS = 12


def guarded_home(prefix: Path) -> Path:
    """A twin of the program's home, with the guard in place of its network module.

    The installation stays as it is, since running nodes and other releases of aboutness share it.
    """
    digest = hashlib.sha256(_SOURCE.read_bytes() + _GRANT.encode())
    # An installation that is made again may have another build of OpenSearch or Java.
    for package in sorted(prefix.glob("conda-meta/*.json")):
        digest.update(package.name.encode())
    folder = prefix.with_name(f"{prefix.name}-guarded-{digest.hexdigest()[:_DIGEST_DIGITS]}")
    with usual_permissions():
        return cached(folder, partial(_build, prefix))


def java_options() -> list[str]:
    """Who may use the HTTP port, and who the transport port, to which nodes of the same cluster connect."""
    if not (clients := own_accounts()):
        return []
    account = program.unprivileged_account()
    nodes = clients | {account[0]} if account else clients
    return [CLIENTS_OPTION + _listed(clients), "-Daboutness.nodes=" + _listed(nodes)]


def _listed(accounts: frozenset[int]) -> str:
    return ",".join(map(str, sorted(accounts)))


def _build(prefix: Path, home: Path) -> None:
    shutil.copytree(program.home(prefix), home, copy_function=_link_or_copy, dirs_exist_ok=True)
    module = home / _MODULE
    descriptor, policy = module / "plugin-descriptor.properties", module / "plugin-security.policy"
    description = descriptor.read_text("utf-8")
    # The module's class has another name in OpenSearch 2.
    (base,) = re.findall(r"(?m)^classname=(\S+)", description)
    source = _SOURCE.read_text("utf-8").replace(_BASE_CLASS, base)
    _compile(prefix, source, [home / "lib", module], module / "aboutness-guard.jar")
    _replace(descriptor, description.replace(base, "aboutness.Guard"))
    _replace(policy, policy.read_text("utf-8") + _GRANT)


def _compile(prefix: Path, source: str, libraries: list[Path], jar: Path) -> None:
    class_path = os.pathsep.join(str(folder / "*") for folder in libraries)
    with tempfile.TemporaryDirectory() as work:
        Path(work, _SOURCE.name).write_text(source, "utf-8")
        command = [program.java(prefix, "javac"), "-proc:none", "-cp", class_path, "-d", ".", _SOURCE.name]
        try:
            done = subprocess.run(command, cwd=work, env=program.environment(), capture_output=True)
        except OSError as error:
            raise program.unrunnable(error) from None
        if done.returncode:
            raise AboutnessError(
                f"Cannot build the local node's guard. Delete {prefix} and run this again.\n"
                + done.stderr.decode("utf-8", "replace").strip()
            )
        with zipfile.ZipFile(jar, "x") as archive:
            for file in sorted(Path(work).rglob("*.class")):
                archive.write(file, file.relative_to(work))


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def _replace(file: Path, text: str) -> None:
    """Writing through the link would change the installation's own file."""
    file.unlink()
    file.write_text(text, "utf-8")
