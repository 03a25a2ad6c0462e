"""A controlled vocabulary in SKOS, written as Turtle, N-Triples or RDF/XML."""

import logging
import re
from itertools import chain
from typing import get_args
from xml.etree import ElementTree

from rdflib import DCTERMS, OWL, RDF, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from ...errors import InputError
from ...mappings.concepts import ID_DATATYPE, MERGED, ConceptKind
from ...mappings.languages import language_code, needs_tags, to_read
from ...mappings.limits import DESCRIPTION_CHARACTERS
from ...mappings.settings import Entry
from .files import File

_SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_OBO_REPLACED_BY = URIRef("http://purl.obolibrary.org/obo/IAO_0100001")
# Release 0.1.0 wrote no notations, and an editor of SKOS may leave them out.
_EXPORTED_URI = re.compile(r"urn:aboutness:[^:]*:([0-9a-f]{16})")
_XML_START = re.compile(r"\s*<(\?xml|!|[\w:]+\s)")
# Relative URIs would otherwise depend on the folder that the command is run in.
_BASE = "file:///"

# rdflib would print raw text of the file, and tracebacks, for odd URIs and dates that are of no matter here.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


def read_skos(file: File, *named: str, parents_by_id: bool = False) -> tuple[Entry, ...]:
    """The concepts that have a preferred label in a `named` language or in none, in the order of their URIs.

    If none is named, any will do. `parents_by_id` tells apart parents that share a label.
    """
    graph = _graph(file)
    _add_plain_labels(graph)
    if unreplaced := _replace_deprecated(graph):
        file.progress.note(
            f"{file}: left out deprecated concepts with no single replacement ({unreplaced:,})."
        )
    containers = {*graph.subjects(RDF.type, SKOS.ConceptScheme), *graph.subjects(RDF.type, SKOS.Collection)}
    concepts = {*graph.subjects(SKOS.prefLabel), *graph.subjects(RDF.type, SKOS.Concept)} - containers
    labels = [label for label in graph.objects(None, SKOS.prefLabel) if isinstance(label, Literal)]
    tags = sorted({label.language for label in labels if label.language})
    languages = to_read(map(_code, tags), named)
    preferred = {
        node: found
        for node in concepts
        if (found := {code: own for code in languages if (own := _labels(graph, node, SKOS.prefLabel, code))})
    }
    wanted = " or ".join(map(repr, languages))
    if not preferred:
        hint = f"Choose one of its languages with --language: {', '.join(tags)}." if tags else "Is it SKOS?"
        raise InputError(f"{file}: no concept has a skos:prefLabel in {wanted}. {hint}")
    if missing := len(concepts) - len(preferred):
        file.progress.note(f"{file}: left out concepts with no skos:prefLabel in {wanted} ({missing:,}).")

    first = {node: next(iter(own.values()))[0] for node, own in preferred.items()}
    parents = {
        node: {*graph.objects(node, SKOS.broader), *graph.subjects(SKOS.narrower, node)}
        & preferred.keys() - {node}
        for node in preferred
    }
    identities = {node: _identity(graph, node) for node in preferred}
    # What was added to an exported tree above its concepts is there to group them.
    grouped = [node for node in preferred if identities[node][1] not in (None, "thesaurus")]
    for node in grouped:
        for parent in parents[node]:
            if identities[parent][1] is None:
                identities[parent] = identities[parent][0] or first[parent], "heading"
                grouped.append(parent)

    def name(node: Node) -> str:
        id, kind = identities[node]
        return first[node] if kind in (None, "thesaurus") and not (parents_by_id and id) else id

    def words(node: Node, language: str) -> tuple[str, ...]:
        others = (_labels(graph, node, kind, language) for kind in (SKOS.altLabel, SKOS.hiddenLabel))
        return tuple(dict.fromkeys(chain(preferred[node][language], *others)))

    def entry(node: Node) -> Entry:
        translations = tuple((code, *words(node, code)) for code in preferred[node])
        language, label, *synonyms = translations[0]
        notes = _labels(graph, node, SKOS.definition, language) + _labels(
            graph, node, SKOS.scopeNote, language
        )
        return Entry(
            label,
            tuple(synonyms),
            tuple(sorted(set(map(name, parents[node])))),
            identities[node][0],
            description="".join(notes[:1])[:DESCRIPTION_CHARACTERS],
            kind=identities[node][1] or "thesaurus",
            merged=tuple(_notations(graph, node, MERGED)),
            translations=translations if needs_tags(languages, named) else (),
            language="" if identities[node][1] in (None, "thesaurus") else language,
        )

    return tuple(sorted(map(entry, preferred), key=lambda entry: (entry.id, entry.label)))


def _identity(graph: Graph, node: Node) -> tuple[str, ConceptKind | None]:
    """A concept's id, and its kind if it comes from an exported tree."""
    for kind in get_args(ConceptKind):
        if ids := _notations(graph, node, kind):
            return ids[0], kind
    uri = str(node) if isinstance(node, URIRef) else ""
    return (found[1], "learned") if (found := _EXPORTED_URI.fullmatch(uri)) else (uri, None)


def _notations(graph: Graph, node: Node, kind: str) -> list[str]:
    notations = (one for one in graph.objects(node, SKOS.notation) if isinstance(one, Literal))
    return sorted(str(one) for one in notations if str(one.datatype) == ID_DATATYPE + kind)


def _add_plain_labels(graph: Graph) -> None:
    """In SKOS-XL a label is a thing of its own, whose `literalForm` is the text."""
    for kind in ("prefLabel", "altLabel", "hiddenLabel"):
        for concept, label in list(graph.subject_objects(_SKOS_XL[kind])):
            for text in list(graph.objects(label, _SKOS_XL.literalForm)):
                graph.add((concept, SKOS[kind], text))


def _replace_deprecated(graph: Graph) -> int:
    """Hands each one's labels and children to its replacement. Returns how many have none, or several."""
    marks = graph.subject_objects(OWL.deprecated)
    deprecated = {node for node, mark in marks if str(mark).strip().lower() in ("true", "1")}
    deprecated -= set(graph.subjects(_SKOS_XL.literalForm))

    def successors(node: Node, _: Graph) -> list[Node]:
        if node not in deprecated:
            return []
        named = [*graph.objects(node, DCTERMS.isReplacedBy), *graph.objects(node, _OBO_REPLACED_BY)]
        return [*named, *graph.subjects(DCTERMS.replaces, node)]

    heirs = {
        node: {
            heir
            for heir in graph.transitiveClosure(successors, node)
            if (heir, SKOS.prefLabel, None) in graph
        }
        - deprecated
        for node in deprecated
    }
    replaced = {node: found.pop() for node, found in heirs.items() if len(found) == 1}
    for node, heir in replaced.items():
        for kind in (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel):
            for label in list(graph.objects(node, kind)):
                graph.add((heir, SKOS.hiddenLabel, label))
        for child in {*graph.subjects(SKOS.broader, node), *graph.objects(node, SKOS.narrower)}:
            graph.add((child, SKOS.broader, heir))
    for node in deprecated:
        graph.remove((node, None, None))
    return len(deprecated) - len(replaced)


def _labels(graph: Graph, concept: Node, kind: URIRef, language: str) -> list[str]:
    """Those tagged `en` come first, then `en-GB` and the like, then those with no tag."""
    tagged = [
        ((label.language or "").lower(), " ".join(label.split()))
        for label in graph.objects(concept, kind)
        if isinstance(label, Literal) and label.strip()
    ]
    ordered = sorted(tagged, key=lambda pair: (not pair[0], pair))
    return [text for tag, text in ordered if _code(tag) in (language.lower(), "")]


def _code(tag: str) -> str:
    return tag and (language_code(tag) or tag.lower().partition("-")[0])


def _graph(file: File) -> Graph:
    text = file.text()
    try:
        if not _XML_START.match(text):
            return Graph().parse(data=text, format="turtle", publicID=_BASE)
        # Vocabularies do define entities. ElementTree bounds their growth and refuses external ones.
        plain_xml = ElementTree.tostring(ElementTree.fromstring(text))
        return Graph().parse(data=plain_xml, format="xml", publicID=_BASE)
    except RecursionError:
        raise InputError(f"{file}: nested too deeply. Write each concept at the top level.") from None
    except BadSyntax as error:
        cause = f"not valid Turtle ({error._why})"
        raise InputError(f"{file.place(error.lines + 1)}: {cause}. Mend it or export it again.") from None
    except Exception as error:  # rdflib's parsers have no common error: a cut file gives an IndexError.
        raise InputError(f"{file}: not valid RDF ({error}). Mend it or export it again.") from None
