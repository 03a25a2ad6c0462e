"""Which methods the settings ask for, and whether they can work."""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from ...mappings.languages import AUTO, ENGLISH
from ...mappings.settings import Settings
from .parameters import Parameters
from .registry import FIELDS, KEYPHRASES, TERMS, VOCABULARIES, Method, checked_parameters, named

_DOMAIN_METHODS = {name: method for name, method in TERMS.items() if method.function}


def requested_fields(settings: Settings) -> dict[str, str]:
    """Each field of `--with`, and for `domain_terms` or `domain_terms:METHOD` the method that fills it."""
    requested = {}
    for request in settings.extra_fields:
        name, _, method = request.partition(":") if request.startswith("domain_terms:") else (request, "", "")
        requested[name] = method or ("d1" if settings.label_field else "coherence")
    return requested


def parameters_for(method: Method, settings: Settings, overrides: Mapping[str, Any]) -> dict[str, float]:
    """Those that were just given, or else the stored ones that this method takes."""
    stored = {name: value for name, value in settings.parameters.items() if name in method.parameters}
    return dict(overrides.get("parameters", stored))


def check_enrichment(settings: Settings) -> None:
    chosen = {
        settings.keyphrases: named(KEYPHRASES, settings.keyphrases, "keyphrase method"),
        settings.vocabulary: named(VOCABULARIES, settings.vocabulary, "vocabulary method"),
    }
    for name, method in requested_fields(settings).items():
        chosen[name] = named(FIELDS, name, "field for --with")
        if name == "domain_terms":
            chosen[f"{name}:{method}"] = named(_DOMAIN_METHODS, method, "method for domain_terms")
    check_methods(chosen, settings, has_labels=bool(settings.label_field))


def suits(method: Method, language: str) -> bool:
    return language in (AUTO, ENGLISH) or not (method.needs == "WordNet" or method.reads == "stems")


def check_methods(methods: Mapping[str, Method], settings: Settings, has_labels: bool) -> Parameters:
    """Raises `InputError` unless these methods, by name, have what they need."""
    for name, method in methods.items():
        if method.needs == "labels" and not has_labels:
            raise InputError(f"'{name}' needs labels. Name the field that holds them with --label-field.")
        if not suits(method, settings.language):
            tool = "WordNet" if method.needs == "WordNet" else "Porter's stemmer"
            raise InputError(
                f"'{name}' needs {tool}, which is for English only. Choose another, or leave it out."
            )
    return checked_parameters(settings.parameters, methods.values())
