"""The concept tree as SKOS."""

from collections.abc import Sequence
from urllib.parse import quote

from ...errors import InputError
from ...mappings.concepts import ID_DATATYPE, MERGED, Concept


def to_skos(concepts: Sequence[Concept], title: str, *, base: str = "", language: str = "en") -> str:
    """A concept scheme in Turtle. A concept's URI is its id after `base`, unless the id is a URI already."""
    from rdflib import RDF, SKOS, Graph, Literal, URIRef

    base = base or f"urn:aboutness:{quote(title, safe='')}:"
    if ":" not in base:
        raise InputError(
            f"{base!r} is not the start of a URI. Give one such as https://example.org/concepts/."
        )

    def uri(text: str) -> URIRef:
        return URIRef(quote(text, safe="%/:#?=&@+,;~!$'()*"))

    uris = {c.path: uri(c.id if "://" in c.id or c.id.startswith("urn:") else base + c.id) for c in concepts}
    by_id = {c.id: uris[c.path] for c in concepts}
    scheme = uri(base.rstrip(":"))
    graph = Graph()
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, Literal(title)))
    for concept in concepts:
        node = uris[concept.path]
        graph.add((node, RDF.type, SKOS.Concept))
        graph.add((node, SKOS.prefLabel, Literal(concept.label, lang=language)))
        for alternative in set(concept.alternatives) - {concept.label}:
            graph.add((node, SKOS.altLabel, Literal(alternative, lang=language)))
        if concept.description:
            graph.add((node, SKOS.definition, Literal(concept.description, lang=language)))
        for id, kind in ((concept.id, concept.kind), *((id, MERGED) for id in concept.merged_ids)):
            graph.add((node, SKOS.notation, Literal(id, datatype=URIRef(ID_DATATYPE + kind))))
        for other in by_id.keys() & concept.related:
            graph.add((node, SKOS.related, by_id[other]))
        graph.add((node, SKOS.inScheme, scheme))
        if concept.parent is None:
            graph.add((node, SKOS.topConceptOf, scheme))
            graph.add((scheme, SKOS.hasTopConcept, node))
        else:
            graph.add((node, SKOS.broader, uris[concept.parent]))
            graph.add((uris[concept.parent], SKOS.narrower, node))
    return graph.serialize(format="turtle")
