"""What the product imports is declared, and what is declared is used."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FOR_DEVELOPERS = {"dev", "benchmarks"}
# Other libraries load these on our behalf. pyproject.toml says which.
INDIRECT = {"defusedxml", "tzdata"}


def names(requirements):
    return {re.split(r"[^\w.-]", one)[0].lower().replace("_", "-") for one in requirements}


def imported():
    """For each module from outside, the distributions that may provide it."""
    modules = set()
    for package in PROJECT["tool"]["setuptools"]["packages"]:
        for file in ROOT.joinpath(*package.split(".")[1:]).glob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    modules |= {alias.name.partition(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    modules.add(node.module.partition(".")[0])
    providers = packages_distributions()
    return {module: names(providers.get(module, [module])) for module in modules - sys.stdlib_module_names}


def test_dependencies_are_what_is_imported():
    required, found = names(PROJECT["project"]["dependencies"]), imported()
    extras = PROJECT["project"]["optional-dependencies"]
    declared = required.union(*(names(extras[name]) for name in extras.keys() - FOR_DEVELOPERS))
    assert [module for module, providers in found.items() if not providers & declared] == []
    assert required.difference(*found.values()) == INDIRECT
