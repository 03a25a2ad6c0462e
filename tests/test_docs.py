"""The manual's examples run, its links lead somewhere, and its list of commands is current.

Run this file with Python to write docs/commands.md again.
"""

import re
import shlex
from pathlib import Path

import click
import pytest
from samples import news

from aboutness.cli.main import main
from aboutness.ingest.enrich import enrich
from aboutness.mappings import template

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = ROOT / "docs" / "commands.md"


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def contexts(command=main, name="aboutness", parent=None):
    context = click.Context(command, info_name=name, parent=parent, terminal_width=100)
    yield context
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from contexts(command.get_command(context, name), name, context)


def own_help(context):
    """The options that name an engine come last, and are the same for every command."""
    return re.sub(
        r"^  --url URL .*?(?=^  --help )", "  CONNECTION OPTIONS\n", context.get_help(), flags=re.M | re.S
    )


def commands_page():
    sections = (f"## {each.command_path}\n\n```text\n{own_help(each)}\n```\n" for each in contexts())
    return (
        "# Commands\n\nWhat each command prints for `--help`. "
        "`CONNECTION OPTIONS` stands for [`--url` and the credentials](install.md#connect).\n\n"
    ) + "\n".join(sections)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, engine, engine_url, make_index, new_name, monkeypatch, tmp_path):
    stories = [story | ({} if n % 5 else {"labels": []}) for n, story in enumerate(news())]
    stories = [story | {"date": f"2024-{1 + n % 3:02}-{1 + n % 28:02}"} for n, story in enumerate(stories)]
    index = make_index(stories)
    enrich(engine, index, in_place=True, workers=1)
    monkeypatch.setenv("ABOUTNESS_URL", engine_url)
    monkeypatch.chdir(tmp_path)
    code = re.sub(
        r'"news(-\w+)?"', lambda found: f'"{index}{found[1] or ""}"', "\n".join(blocks(page, "python"))
    )
    exec(compile(code, str(page), "exec"), {"__name__": "example"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_shell_examples_use_real_commands_and_options(page):
    known = {tuple(each.command_path.split()): each for each in contexts()}
    for block in blocks(page, "sh|bash|console"):
        for line in re.findall(r"^(?:\$ )?(aboutness [^|>#\n]*)", block.replace("\\\n", " "), re.M):
            words = shlex.split(line)
            context = known.get(tuple(words[:3])) or known[tuple(words[:2])]
            options = {
                name for one in context.command.get_params(context) for name in one.opts + one.secondary_opts
            }
            assert {word.split("=")[0] for word in words if word.startswith("--")} <= options, line


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_reference_describes_every_field():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    fields = template("about")["properties"]["about"]["properties"]
    assert [name for name in fields if f"`{name}`" not in reference] == []


def test_every_option_is_shown():
    connecting = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
    for context in contexts():
        for option in re.findall(r"^  (--[\w-]+)", context.get_help(), re.M):
            assert option in own_help(context) or f"`{option}`" in connecting, context.command_path


def test_the_list_of_commands_is_current():
    assert COMMANDS.read_text(encoding="utf-8") == commands_page(), "Run: python tests/test_docs.py"


if __name__ == "__main__":
    COMMANDS.write_text(commands_page(), encoding="utf-8")
