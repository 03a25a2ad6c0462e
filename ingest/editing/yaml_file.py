"""The outline as YAML. It is read as nodes, not as values, so every name stays text and keeps its line."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

import yaml

from ...errors import InputError
from ...mappings.limits import NESTING, TREE_FILE_BYTES
from ..readers.files import File
from .listing import Listed, Listing, parents_first
from .outline import Outline, OutlineConcept

VERSION = 1
_TOP_KEYS = ("version", "exported_at", "pinned_levels", "concepts")
_KEYS = ("name", "id", "language", "heading", "synonyms", "description", "merge_into", "children")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_NO_WRAPPING = 1 << 30
_HEADER = """\
# A concept tree. Edit it, then: aboutness concepts INDEX --apply FILE [--dry-run]
#   rename   change the name, and keep the id
#   move     move the entry, with all that is indented under it
#   merge    give the entry "merge_into: NAME OR ID"
#   drop     delete the entry; what you leave under it goes too
#   add      write "- name: ..." with no id, and if you like "synonyms: [...]" or "description: ..."
#   group    add an entry with "heading: true" and "children:"
#   pin      set pinned_levels, and no refit changes so many levels from the top
"""


def outline_as_yaml(outline: Outline, exported_at: str) -> str:
    lines = [f"version: {VERSION}", f"exported_at: {_dumped(exported_at)}"]
    lines += [f"pinned_levels: {outline.pinned_levels}", "concepts:"]
    for top in outline.concepts:
        lines += _entry(top, "  ", names_language=len(outline.languages) > 1)
    return _HEADER + "\n".join(lines) + "\n"


def read_yaml(file: File) -> Listing:
    """Raises `InputError`, with the line, for a file that is not an outline."""
    text = "".join(file.blocks(TREE_FILE_BYTES)).replace("\xa0", " ")
    try:
        _check_events(file, text)
        root = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
        context = (
            f", {error.context} from line {marks[-1]}" if error.context and marks[0] != marks[-1] else ""
        )
        raise InputError(
            f"{file.place(marks[0])}: not valid YAML ({error.problem}{context}). Indent with spaces, and put "
            "a name in quotes if it has a colon or begins with a symbol."
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(error.character))) + 1
        raise InputError(f"{file.place(line)}: a control character. Take it out.") from None
    if root is None:
        raise InputError(f"{file} is empty. Write one with `aboutness concepts INDEX --export FILE`.")
    return _Reader(file).listing(root)


def _entry(concept: OutlineConcept, indent: str, *, names_language: bool = False) -> Iterator[str]:
    yield f"{indent}- name: {_dumped(concept.label)}  # {concept.documents:,}"
    details = {"id": concept.id, "language": names_language and concept.language}
    if not concept.is_repeat:
        details |= {"heading": concept.kind == "heading", "synonyms": concept.synonyms}
        details |= {"description": concept.description}
    yield from (f"{indent}  {key}: {_dumped(value)}" for key, value in details.items() if value)
    if concept.children:
        if concept.kind == "added":  # Where it has to be added again, it would be taken for a heading.
            yield f"{indent}  heading: false"
        yield f"{indent}  children:"
        for child in concept.children:
            yield from _entry(child, indent + "    ")


def _dumped(value: object) -> str:
    """On one line, and in quotes wherever any reader of YAML might take it for something else."""
    is_number = isinstance(value, str) and value.replace("e", "", 1).isdigit()  # In YAML 1.2, 12e3 is.
    style = {"default_flow_style": True, "default_style": "'" if is_number else None}
    return yaml.dump([value], Dumper=_DUMPER, allow_unicode=True, width=_NO_WRAPPING, **style).strip()[1:-1]


def _check_events(file: File, text: str) -> None:
    """Before the nodes are made: aliases can multiply them, and nesting can exhaust the stack."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1
        if depth > NESTING:
            raise InputError(
                f"{file.place(line)}: nested too deeply. Check the indentation and the brackets."
            )
        if (
            isinstance(event, yaml.AliasEvent)
            or getattr(event, "anchor", None)
            or getattr(event, "tag", None)
        ):
            raise InputError(
                f"{file.place(line)}: YAML reads a leading *, & or ! as a mark. Put the name in quotes."
            )


class _Reader:
    def __init__(self, file: File) -> None:
        self._file = file
        self._concepts: list[Listed] = []
        self._by_id: dict[tuple[str, str], Listed] = {}

    def listing(self, root: yaml.Node) -> Listing:
        top = self._mapping(root, _TOP_KEYS, "the file must have 'concepts:', with a list below it")
        if "version" in top and self._number(top["version"]) > VERSION:
            raise self._error(top["version"], "a later release wrote this file. Upgrade aboutness")
        self._read_all(top.get("concepts"), None)
        if not self._concepts:
            raise self._error(top.get("concepts", root), "no concept is listed under 'concepts:'")
        pinned = self._number(top["pinned_levels"]) if "pinned_levels" in top else None
        place = self._place(top.get("pinned_levels", root))
        return Listing(place, parents_first(self._concepts), pinned, self._text(top.get("exported_at")))

    def _read_all(self, node: yaml.Node | None, parent: Listed | None) -> None:
        if node is None or node.value == "":
            return
        if not isinstance(node, yaml.SequenceNode):
            raise self._error(node, "expected a list, with each entry begun by '- name:'")
        for item in node.value:
            is_bare = isinstance(item, yaml.ScalarNode)
            entry = {"name": item} if is_bare else self._mapping(item, _KEYS, "expected '- name: ...'")
            if "name" not in entry:
                raise self._error(item, "this entry has no 'name:'. Add one, or delete the rest of the entry")
            self._read_all(entry.get("children"), self._entered(self._listed(entry, parent)))

    def _listed(self, entry: Mapping[str, yaml.Node], parent: Listed | None) -> Listed:
        names = entry.get("synonyms")
        synonyms = names.value if isinstance(names, yaml.SequenceNode) else [names] * bool(self._text(names))
        heading = self._text(entry.get("heading")).lower()
        if heading and heading not in _TRUTH:
            raise self._error(entry["heading"], "'heading:' is true or false")
        return Listed(
            self._place(entry["name"]),
            self._text(entry["name"]),
            self._text(entry.get("id")),
            parent.language if parent else self._text(entry.get("language")),
            [self._text(name) for name in synonyms],
            self._text(entry.get("description")),
            _TRUTH.get(heading),
            self._text(entry.get("merge_into")),
            [parent] if parent else [],
        )

    def _entered(self, listed: Listed) -> Listed:
        """An id that is listed again is one concept with several parents."""
        first = self._by_id.setdefault((listed.language, listed.id), listed) if listed.id else listed
        if first is listed:
            self._concepts.append(listed)
        elif first.label != listed.label or not (first.parents and listed.parents):
            raise InputError(
                f"{listed.place}: {first.label!r} has this id too ({first.place}). A concept may stand under "
                "several others, by one name. Leave the id out if this is a new one."
            )
        else:
            first.parents += listed.parents
            first.synonyms += listed.synonyms
            first.heading = listed.heading if first.heading is None else first.heading
            first.description, first.merge_into = (
                first.description or listed.description,
                first.merge_into or listed.merge_into,
            )
        return first

    def _mapping(self, node: yaml.Node, keys: tuple[str, ...], expected: str) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, expected)
        found: dict[str, yaml.Node] = {}
        for name, value in node.value:
            key = self._text(name).lower().replace(" ", "_").replace("-", "_")
            if key not in keys:
                known = get_close_matches(key, keys, 1) or keys
                raise self._error(name, f"{self._text(name)!r} is not known here. Use {', '.join(known)}")
            if key in found:
                raise self._error(name, f"a second '{key}:' in one entry. Begin each entry with '- name:'")
            found[key] = value
        return found

    def _text(self, node: yaml.Node | None) -> str:
        if node is not None and not isinstance(node, yaml.ScalarNode):
            raise self._error(node, "expected text. Put it in quotes if it has brackets or a colon")
        return " ".join(unicodedata.normalize("NFC", node.value).split()) if node else ""

    def _number(self, node: yaml.Node) -> int:
        if not re.fullmatch("[0-9]{1,9}", text := self._text(node)):
            raise self._error(node, f"expected a whole number, not {text!r}")
        return int(text)

    def _place(self, node: yaml.Node) -> str:
        return self._file.place(node.start_mark.line + 1)

    def _error(self, node: yaml.Node, problem: str) -> InputError:
        return InputError(f"{self._place(node)}: {problem}.")
