"""How many documents a concept has, or would have after edits that are not written yet."""

from collections.abc import Iterable, Mapping, Sequence

from ...engine.read.seq_ranges import shuffled
from ...engine.state.store import Store
from ...mappings import CONCEPT_PATHS, CONCEPTS, LANGUAGE, Json
from ...mappings.document import Document
from ...mappings.limits import MOST_BUCKETS
from ...mappings.settings import Settings
from ..concepts.curated import CuratedTree, written
from ..concepts.graph import ConceptNode

_CLAUSES_AT_ONCE = 500
_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS, _SAMPLE_PAGE = 2_000, 5_000_000, 200


class WrittenCounts:
    """Asks the engine, in terms of the trees that the documents were written with."""

    def __init__(self, store: Store, trees: Mapping[str, CuratedTree]) -> None:
        self._store, self._trees = store, trees

    def branches(self, ids: Iterable[str]) -> Json:
        """A query for the documents that are under any of these concepts."""
        ids = set(ids)
        return _any(
            self._within(language, {"terms": {CONCEPT_PATHS: sorted(paths)}})
            for language, tree in self._trees.items()
            if (paths := {path for id in ids for path in paths_of(tree, id)})
        )

    def count(self, queries: Sequence[Json]) -> list[int]:
        counts: list[int] = []
        for start in range(0, len(queries), _CLAUSES_AT_ONCE):
            some = queries[start : start + _CLAUSES_AT_ONCE]
            counts += [bucket["doc_count"] for bucket in self._buckets({"filters": {"filters": some}})]
        return counts

    def of_concepts(self, trees: Mapping[str, CuratedTree]) -> dict[ConceptNode, int]:
        """For other trees of the same model. Documents that only a new name would bring are not counted."""
        counts, queries = dict[ConceptNode, int](), dict[ConceptNode, Json]()
        for language, tree in trees.items():
            old = self._trees[language]
            every_path = {"terms": {"field": CONCEPT_PATHS, "size": MOST_BUCKETS}}
            buckets = self._buckets(every_path, self._within(language, {"match_all": {}}))
            by_path = {bucket["key"]: bucket["doc_count"] for bucket in buckets}
            sources: dict[ConceptNode, list[ConceptNode]] = {node: [] for node in tree.graph}
            for source in old.graph:
                if (node := tree.graph.by_id.get(source.id)) and node.holder:
                    for above in {one for path in tree.paths_to(node.holder) for one in path}:
                        sources[above].append(source)
            for node, found in sources.items():
                same = old.graph.by_id.get(node.id)
                if tree is old or (same and same.branch().keys() == set(found)):
                    counts[node] = max((by_path.get(path, 0) for path in paths_of(old, node.id)), default=0)
                else:
                    queries[node] = self._within(language, _filed_in(old, found))
        return counts | dict(zip(queries, self.count(list(queries.values())), strict=True))

    def left_out(self, trees: Mapping[str, CuratedTree]) -> int:
        """How many documents have concepts now, and would keep none of them under other trees."""
        queries = []
        for language, old in self._trees.items():
            by_id = trees[language].graph.by_id
            if lost := {node for node in old.graph if node.id not in by_id or not by_id[node.id].holder}:
                kept = _filed_in(old, [node for node in old.graph if node not in lost])
                query = {"bool": {"filter": self.branches(node.id for node in lost), "must_not": kept}}
                queries.append(self._within(language, query))
        return sum(self.count(queries))

    def _within(self, language: str, query: Json) -> Json:
        """Trees of two languages can have the same path."""
        if len(self._trees) == 1:
            return query
        return {"bool": {"filter": [query, {"term": {LANGUAGE: language}}]}}

    def _buckets(self, aggregation: Json, query: Json | None = None) -> list[Json]:
        body = {"size": 0, "query": query or {"match_all": {}}, "aggs": {"found": aggregation}}
        reply = self._store.engine.search(self._store.destination, body, ignore_unavailable=True)
        return reply["aggregations"]["found"]["buckets"]


class DocumentSample:
    """Documents to try a tree on, where the written fields cannot tell what it would do."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.documents: list[Document] = []
        fields, characters = settings.read_fields, 0
        query = shuffled({"match_all": {}})
        self.total = _SAMPLE_DOCUMENTS
        while len(self.documents) < min(self.total, _SAMPLE_DOCUMENTS) and characters < _SAMPLE_CHARACTERS:
            page = {"from": len(self.documents), "size": _SAMPLE_PAGE, "track_total_hits": True}
            body = {"query": query, "_source": fields} | page
            found = store.engine.search(store.destination, body, ignore_unavailable=True)["hits"]
            some = [
                Document.from_source(hit["_id"], hit.get("_source", {}), settings) for hit in found["hits"]
            ]
            self.documents += some
            self.total = found["total"]["value"] if some else len(self.documents)
            characters += sum(document.characters for document in some)

    @property
    def is_whole(self) -> bool:
        return len(self.documents) >= self.total

    def scaled(self, count: int) -> int:
        return round(count * self.total / max(len(self.documents), 1))


def paths_of(tree: CuratedTree, id: str) -> list[str]:
    node = tree.graph.by_id.get(id)
    return list(map(written, tree.paths_to(node))) if node and not node.is_gone else []


def _filed_in(tree: CuratedTree, nodes: Sequence[ConceptNode]) -> Json:
    """The documents of just these concepts. A path finds a whole branch, so a part goes by its label."""
    wanted = set(nodes)
    whole = {node for node in nodes if wanted.issuperset(node.branch())}
    clauses: list[Json] = [
        {"terms": {CONCEPT_PATHS: [path for one in whole for path in paths_of(tree, one.id)]}}
    ]
    for node in wanted - whole:
        both = [{"term": {CONCEPTS: node.label}}, {"terms": {CONCEPT_PATHS: paths_of(tree, node.id)}}]
        clauses.append({"bool": {"filter": both}})
    return _any(clauses)


def _any(queries: Iterable[Json]) -> Json:
    should = list(queries)
    return {"bool": {"should": should}} if should else {"match_none": {}}
