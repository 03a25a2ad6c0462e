"""A controlled vocabulary in SKOS, written as Turtle, N-Triples or RDF/XML."""

import logging
import re
from xml.etree import ElementTree

from rdflib import RDF, SKOS, Graph, Literal, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from ...errors import InputError
from ...mappings.settings import Entry
from .files import File

_XML_START = re.compile(r"\s*<(\?xml|!|[\w:]+\s)")
# Relative URIs would otherwise depend on the folder that the command is run in.
_BASE = "file:///"

# rdflib would print raw text of the file, and tracebacks, for odd URIs and dates that are of no matter here.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


def read_skos(file: File, language: str) -> tuple[Entry, ...]:
    """The concepts that have a preferred label in this language or in none, in the order of their URIs."""
    graph = _graph(file)
    containers = {*graph.subjects(RDF.type, SKOS.ConceptScheme), *graph.subjects(RDF.type, SKOS.Collection)}
    concepts = {*graph.subjects(SKOS.prefLabel), *graph.subjects(RDF.type, SKOS.Concept)} - containers
    preferred = {
        node: found for node in concepts if (found := _labels(graph, node, SKOS.prefLabel, language))
    }
    if not preferred:
        labels = graph.objects(None, SKOS.prefLabel)
        tags = sorted({label.language for label in labels if isinstance(label, Literal) and label.language})
        hint = f"Choose one of its languages with --language: {', '.join(tags)}." if tags else "Is it SKOS?"
        raise InputError(f"{file}: no concept has a skos:prefLabel in {language!r}. {hint}")
    if missing := len(concepts) - len(preferred):
        file.progress.note(f"{file}: left out concepts with no skos:prefLabel in {language!r} ({missing:,}).")

    def entry(node: Node) -> Entry:
        label, *synonyms = preferred[node]
        synonyms += _labels(graph, node, SKOS.altLabel, language)
        synonyms += _labels(graph, node, SKOS.hiddenLabel, language)
        parents = {*graph.objects(node, SKOS.broader), *graph.subjects(SKOS.narrower, node)}
        broader = sorted({preferred[parent][0] for parent in parents if parent in preferred})
        uri = str(node) if isinstance(node, URIRef) else ""
        return Entry(label, tuple(dict.fromkeys(synonyms)), tuple(broader), uri)

    return tuple(sorted(map(entry, preferred), key=lambda entry: (entry.id, entry.label)))


def _labels(graph: Graph, concept: Node, kind: URIRef, language: str) -> list[str]:
    """Those tagged `en` come first, then `en-GB` and the like, then those with no tag."""
    tagged = [
        ((label.language or "").lower(), " ".join(label.split()))
        for label in graph.objects(concept, kind)
        if isinstance(label, Literal) and label.strip()
    ]
    ordered = sorted(tagged, key=lambda pair: (not pair[0], pair))
    return [text for tag, text in ordered if tag.partition("-")[0] in (language.lower(), "")]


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
