"""The options that stand for `Settings`.

Each decorator adds some, and passes those that were given as `settings`: a dict of overrides, for
`Settings.changed` and for the keyword arguments of the library's functions. They can be stacked.
"""

import math
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

from ..mappings import Json
from ..mappings.settings import Settings
from .options import Command
from .output import showing_progress

Decorator = Callable[[Command], Command]

NONE = "none"
_CURATION_FILES = {"block": "blocked", "aliases": "aliases", "thesaurus": "thesaurus"}


def _group(options: Mapping[str, Json], convert: Callable[[Json, Json], Json]) -> Decorator:
    """`options` holds click's arguments by flag. `convert` gets the given values and the overrides so far."""
    names = {
        flag: spec.get("name") or flag.split("/")[0][2:].replace("-", "_") for flag, spec in options.items()
    }

    def decorate(function: Command) -> Command:
        @wraps(function)
        def with_settings(settings: Json | None = None, **arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in names.values()}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            earlier = settings or {}
            return function(settings=earlier | convert(given, earlier), **arguments)

        command: Command = with_settings
        for flag, spec in reversed(list(options.items())):
            details = {key: value for key, value in spec.items() if key != "name"}
            command = click.option(flag, names[flag], **details)(command)
        return command

    return decorate


def _fields(given: Json, earlier: Json) -> Json:
    if given.get("language") == NONE:
        given["language"] = Settings.language
    return {name: None if value == NONE else value for name, value in given.items()}


def _methods(given: Json, earlier: Json) -> Json:
    if given.get("encoder") == NONE:
        given["encoder"] = None
    if "extra_fields" in given:
        names = (name.strip() for names in given["extra_fields"] for name in names.split(","))
        given["extra_fields"] = tuple(dict.fromkeys(name for name in names if name not in ("", NONE)))
    return given


def _parameters(given: Json, earlier: Json) -> Json:
    return {name: dict(_parameter(pair) for pair in pairs if pair != NONE) for name, pairs in given.items()}


def _parameter(pair: str) -> tuple[str, float]:
    name, _, text = pair.partition("=")
    try:
        if name and math.isfinite(value := float(text)):
            return name.strip(), value
    except ValueError:
        pass
    raise click.BadParameter(f"'{pair}' is not NAME=NUMBER.", param_hint="--set")


def _curation(given: Json, earlier: Json) -> Json:
    files = {option: given.pop(option) for option in _CURATION_FILES if option in given}
    given |= {_CURATION_FILES[option]: () for option, file in files.items() if file == NONE}
    if files.get("thesaurus") == NONE:
        given.setdefault("thesaurus_only", False)
    if files := {option: file for option, file in files.items() if file != NONE}:
        from ..ingest.readers import read_curation

        language = (
            earlier.get("language") or ("thesaurus" in files and _stored_language()) or Settings.language
        )
        with showing_progress() as progress:
            given |= read_curation(**files, language=language, progress=progress)
    return {"curation": given} if given else {}


def _stored_language() -> str | None:
    """That of the model of the command's index, if it has both."""
    from ..engine.state.store import Store
    from .connection import named_engine

    arguments = click.get_current_context().params
    if "index" not in arguments:
        return None
    destination = arguments.get("in_place", False), arguments.get("into")
    store = Store.written_to(named_engine(arguments), arguments["index"], *destination)
    return store.settings().language if store else None


field_options = _group(
    {
        "--title-field": {"metavar": "FIELD", "help": "The field that holds the title, or 'none'."},
        "--text-field": {
            "name": "text_fields",
            "metavar": "FIELD",
            "multiple": True,
            "help": "A field that holds text, as a dotted path. Repeatable.",
        },
        "--label-field": {"metavar": "FIELD", "help": "A field of class labels, or 'none'."},
        "--learn-from": {"metavar": "FIELD", "help": "A field of keywords to learn from, or 'none'."},
        "--language": {
            "metavar": "CODES",
            "help": "The languages to choose from, as in en,de.  [default: auto]",
        },
        "--language-field": {
            "metavar": "FIELD",
            "help": "A field that names each document's language, or 'none'.",
        },
        "--people/--no-people": {
            "default": None,
            "help": "Whether people's names may be values. Finding them is slow.  [default: people]",
        },
    },
    _fields,
)

method_options = _group(
    {
        "--top": {"type": click.IntRange(1), "help": "Keyphrases for each document.  [default: 10]"},
        "--keyphrases": {"metavar": "METHOD", "help": "How keyphrases are ranked.  [default: ranker]"},
        "--vocabulary": {"metavar": "METHOD", "help": "How the vocabulary is reduced.  [default: tp]"},
        "--encoder": {
            "metavar": "MODEL",
            "help": "A sentence-transformers model for concepts, classes and clusters, by its hub name or "
            "folder, or 'none'. Slower, and more accurate.",
        },
        "--with": {
            "name": "extra_fields",
            "metavar": "FIELD",
            "multiple": True,
            "help": "Also write title_words, first_sentence_words, domain_terms, entities or categories. "
            "Repeatable or comma separated; 'none' clears.",
        },
    },
    _methods,
)

parameter_options = _group(
    {
        "--set": {
            "name": "parameters",
            "metavar": "NAME=VALUE",
            "multiple": True,
            "help": "A threshold of a method. Repeatable; 'none' clears.",
        },
    },
    _parameters,
)

# Put this below `field_options`: a thesaurus is read in the chosen languages.
curation_options = _group(
    {
        "--block": {"metavar": "FILE", "help": "Phrases never to write, or 'none'."},
        "--aliases": {"metavar": "FILE", "help": "Phrases and the label to write for each, or 'none'."},
        "--thesaurus": {"metavar": "FILE", "help": "A controlled vocabulary, or 'none'."},
        "--thesaurus-only/--no-thesaurus-only": {
            "default": None,
            "help": "Write only the thesaurus's labels.",
        },
        "--ceiling": {
            "type": click.FloatRange(0, 1, min_open=True),
            "metavar": "SHARE",
            "help": "Drop phrases found in more than this share of the documents.  [default: 0.8]",
        },
    },
    _curation,
)


def settings_options(function: Command) -> Command:
    """All of the above."""
    return field_options(method_options(parameter_options(curation_options(function))))
