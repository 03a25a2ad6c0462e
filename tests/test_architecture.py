"""Imports run one way, every folder has its place, and what must start quickly loads nothing heavy."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "cli": {"plugin", "ingest", "engine", "mappings"},
    "plugin": {"engine", "mappings", "prose"},
    "ingest": {"engine", "mappings", "prose"},
    "engine": {"mappings"},
    "mappings": set(),
    "prose": set(),
}
# Inside these, a folder or a loose file imports only what stands before it.
ORDER = {
    "engine": "downloads local transport connection rest read write state pipeline status remove".split(),
    "ingest": """
        core resources text detection readers methods corpus stages keyphrases terminology coherence
        encoder meaning concepts extra_fields bag_of_words classifier clusters corrections model
        indexing enricher component extract workers load jobs enrich correct preview watch
        classification review editing transfer terms vocabulary
    """.split(),
    "plugin": """
        counts hits requests stored export facets exploring trends classes collection dsl service
    """.split(),
}
FOR_ALL = {"errors", "progress"}
HEAVY = {"spacy", "nltk", "sklearn", "scipy", "rattler", "fastapi"}


def sources(folder):
    return sorted((ROOT / folder).rglob("*.py"))


def package_of(file):
    return ".".join(("aboutness", *file.parent.relative_to(ROOT).parts))


def module_of(file):
    return package_of(file) if file.stem == "__init__" else f"{package_of(file)}.{file.stem}"


MODULES = {module_of(file): file for layer in MAY_IMPORT for file in sources(layer)}
MODULES |= {module_of(file): file for file in ROOT.glob("*.py")}


def imported_by(file):
    """Our own modules. Imports inside functions and under `TYPE_CHECKING` count too."""
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package_of(file))
            inner = [f"{module}.{alias.name}" for alias in node.names]
            names += [name if name in MODULES else module for name in inner]
    return set(names) & MODULES.keys() - {"aboutness"}


def layers_imported_by(file):
    return {name.split(".")[1] for name in imported_by(file)} - FOR_ALL


def members(layer):
    """Its folders and loose files."""
    return {file.relative_to(ROOT / layer).parts[0].removesuffix(".py") for file in sources(layer)} - {
        "__init__"
    }


def loaded_by(*modules):
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    assert sources(layer)
    for file in sources(layer):
        assert layers_imported_by(file) <= MAY_IMPORT[layer] | {layer}, file


@pytest.mark.parametrize("layer", ORDER)
def test_folders_import_only_those_before_them(layer):
    order = ORDER[layer]
    assert members(layer) == set(order)
    for name, file in MODULES.items():
        if name.startswith(inside := f"aboutness.{layer}."):
            allowed = order[: order.index(name.split(".")[2]) + 1]
            imported = {other.split(".")[2] for other in imported_by(file) if other.startswith(inside)}
            assert imported <= set(allowed), file


def test_no_modules_import_each_other_in_a_circle():
    """Sorting raises `CycleError`, which names the circle."""
    imports = {name: imported_by(file) for name, file in MODULES.items()}
    assert set(TopologicalSorter(imports).static_order()) == MODULES.keys()


@pytest.mark.parametrize("layer", ["engine", "ingest"])
def test_only_entry_points_lie_loose(layer):
    shown = (ROOT / "docs/reference.md").read_text("utf-8") + (ROOT / "pyproject.toml").read_text("utf-8")
    for file in (ROOT / layer).glob("[!_]*.py"):
        assert re.search(rf"\b{layer}\.{file.stem}\b", shown), file


def test_no_public_class_name_exists_twice():
    nodes = (node for file in MODULES.values() for node in ast.parse(file.read_bytes()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_no_stage_reaches_the_engine():
    stages = ORDER["ingest"][: ORDER["ingest"].index("model") + 1]
    for folder in set(stages) - {"resources", "readers"}:
        for file in sources(f"ingest/{folder}"):
            assert "engine" not in layers_imported_by(file), file


def test_the_docs_show_every_folder_and_no_other():
    shown = set(
        re.findall(r"^\| `([\w/]+)/` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
    )
    folders = {file.parent.relative_to(ROOT).as_posix() for layer in MAY_IMPORT for file in sources(layer)}
    assert folders <= shown
    assert all((ROOT / folder).is_dir() for folder in shown)


def test_tests_mirror_the_packages():
    for file in (ROOT / "tests").rglob("test_*.py"):
        assert (ROOT / file.parent.relative_to(ROOT / "tests") / "__init__.py").exists(), file


def test_methods_know_nothing_of_the_engine():
    files = sources("ingest/methods")
    assert len(files) > 1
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
