"""Imports run one way, and what must start quickly loads nothing heavy."""

import ast
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "cli": {"plugin", "ingest", "engine", "mappings"},
    "plugin": {"engine", "mappings"},
    "ingest": {"engine", "mappings"},
    "engine": {"mappings"},
    "mappings": set(),
}
FOR_ALL = {"errors", "progress"}
HEAVY = {"spacy", "nltk", "sklearn", "scipy", "rattler", "fastapi"}


def sources(folder):
    return sorted((ROOT / folder).rglob("*.py"))


def package_of(file):
    return ".".join(("aboutness", *file.parent.relative_to(ROOT).parts))


def layers_imported_by(file):
    """Imports inside functions count too."""
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package_of(file))
            names += [f"{module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("aboutness.")} - FOR_ALL


def loaded_by(*modules):
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    assert sources(layer)
    for file in sources(layer):
        assert layers_imported_by(file) <= MAY_IMPORT[layer] | {layer}, file


def test_methods_know_nothing_of_the_engine():
    files = sources("ingest/methods")
    assert len(files) > 1
    for file in files:
        assert "engine" not in layers_imported_by(file), file
    modules = [f"{package_of(file)}.{file.stem}" for file in files]
    assert not loaded_by(*modules) & {"aboutness.engine.connection", "elastic_transport"}


def test_a_search_application_never_loads_the_language_tools():
    modules = [f"{package_of(file)}.{file.stem}" for file in sources("plugin")]
    assert not loaded_by(*modules) & {"aboutness.ingest", "spacy", "nltk"}


@pytest.mark.parametrize("command", ["main", "status", "facets", "local"])
def test_quick_commands_load_nothing_heavy(command):
    assert not loaded_by(f"aboutness.cli.{command}") & HEAVY


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    assert {package_of(file) for layer in MAY_IMPORT for file in sources(layer)} | {"aboutness"} == set(
        listed
    )
