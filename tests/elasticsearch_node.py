"""Elastic's own minimal server, fetched with Maven and run as the local node is.

It is the whole of Elasticsearch's core, and security. `lacking.py` names the tests that need more.
"""

import shutil
import subprocess
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from aboutness.engine.downloads.cache import cached, usual_permissions
from aboutness.engine.local import Node, program

# For a major version of which the repository lists no release. Compose runs the same 9.
KNOWN_RELEASES = {"8": "8.19.21", "9": "9.2.0"}

_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>aboutness</groupId><artifactId>tests</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.elasticsearch.distribution.integ-test-zip</groupId><artifactId>elasticsearch</artifactId>
    <version>{versions}</version><type>zip</type>
  </dependency></dependencies>
</project>"""
# Java's optimising compiler takes as much CPU as all else in a node that lives for minutes.
SHORT_LIVED = "-XX:TieredStopAtLevel=1"
_JAVA_OPTIONS = "\n".join(
    (
        "-Xms1g",
        "-Xmx1g",
        "-XX:+UseG1GC",
        "-XX:+ExitOnOutOfMemoryError",
        "-Djava.io.tmpdir=${ES_TMPDIR}",
        SHORT_LIVED,
    )
)
_SETTINGS = "xpack.security.enabled: false\n"


def node_class(version):
    """A kind of `Node` that runs this release, such as 9.2.0, or the newest of a major version, such as 9."""
    home = _install(version)

    class ElasticsearchNode(Node):
        _FOUNDERS_SETTING = "cluster.initial_master_nodes"
        release = home.name.removeprefix("elasticsearch-")
        modules = frozenset(folder.name for folder in (home / "modules").iterdir())

        def kill(self):
            """The process that we start is a launcher. It ends once the server, its child, is quite gone."""
            with suppress(psutil.NoSuchProcess):
                if (launcher := self._process()) and (servers := launcher.children()):
                    for server in servers:
                        server.kill()
                    self._wait_until_gone(launcher)
            super().kill()

        def _configuration(self):
            return super()._configuration() | {"jvm.options": _JAVA_OPTIONS, "elasticsearch.yml": _SETTINGS}

        def _command(self, prefix):
            folders = {
                "ES_JAVA_HOME": Path(program.java(prefix)).parent.parent,
                "ES_PATH_CONF": self._files / "config",
                "ES_TMPDIR": self._files / "tmp",
            }
            variables = (f"{name}={folder}" for name, folder in folders.items())
            return ["env", *variables, "bash", str(home / "bin" / "elasticsearch")]

    return ElasticsearchNode


def _install(version):
    with tempfile.TemporaryDirectory() as work:
        newest = None
        if version in KNOWN_RELEASES:
            newest = _fetch(f"[{KNOWN_RELEASES[version]},{version}.999]", Path(work), required=False)
        release = (
            newest.stem.removeprefix("elasticsearch-") if newest else KNOWN_RELEASES.get(version, version)
        )

        def fill(folder):
            with zipfile.ZipFile(newest or _fetch(release, Path(work))) as archive:
                archive.extractall(folder)

        # The node runs on the local node's Java, as its unprivileged user.
        with usual_permissions():
            name = f"elasticsearch-{release}"
            return cached(program.install().parent / name, fill) / name


def _fetch(versions, work, required=True):
    """The archive of the newest release in a Maven version range."""
    if not (maven := shutil.which("mvn")):
        raise RuntimeError("Elasticsearch is fetched with Maven. Install it, so that `mvn` runs.")
    (work / "pom.xml").write_text(_POM.format(versions=versions))
    goal = ["dependency:copy-dependencies", "-DexcludeTransitive", "-DoutputDirectory=."]
    done = subprocess.run([maven, "--batch-mode", "--quiet", *goal], cwd=work, capture_output=True, text=True)
    if done.returncode and required:
        raise RuntimeError(f"Maven could not fetch Elasticsearch {versions}:\n{done.stdout}{done.stderr}")
    return next(work.glob("*.zip"), None)
