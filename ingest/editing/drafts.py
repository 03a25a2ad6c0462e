"""One stored model's trees under other edits than those that it was made with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...engine.connection import dumps
from ...engine.state.chunks import digest
from ...engine.state.store import Store
from ...mappings import Json
from ...mappings.edits import Add, Describe, Restore, SetSynonyms, TreeEdit, named_ids
from ..concepts.assigning import ConceptAssigner
from ..concepts.curated import CuratedTree
from ..concepts.editing import GraphEditor
from ..concepts.stage import ConceptStage
from ..corpus.corpus import batches
from ..enricher import Enricher
from ..stages.stage import Batch
from .counting import DocumentSample, WrittenCounts, paths_of
from .outline import Outline

Edits = tuple[TreeEdit, ...]
_FINGERPRINT_CHARACTERS = 8


@dataclass(frozen=True)
class TreeChange:
    edit: TreeEdit
    text: str
    documents: int
    """How many it touches."""
    is_estimate: bool = False

    def to_json(self) -> Json:
        return vars(self) | {"edit": self.edit.to_json()}


@dataclass(frozen=True)
class TreePreview:
    changes: list[TreeChange]
    outline: Outline
    """As they would leave it."""
    left_out: int
    """How many documents would lose all the concepts that they have. Some may get an added one."""

    def to_json(self) -> Json:
        changes = [change.to_json() for change in self.changes]
        return {"changes": changes, "outline": self.outline.to_json(), "left_out": self.left_out}


class Drafts:
    def __init__(self, store: Store, enricher: Enricher) -> None:
        self._store, self._model, self._version = store, enricher.model, enricher.version
        languages = self._model.languages
        codes = languages.modelled[:1] if languages.has_one_tree else languages.modelled
        self._written = {code: self._model.models[code].concept_tree for code in codes}
        self.counts = WrittenCounts(store, self._written)

    def is_of(self, store: Store) -> bool:
        return (store.name, store.version()) == (self._store.name, self._version)

    def trees(self, edits: Edits) -> dict[str, CuratedTree]:
        """By language, the main one first."""
        if edits == self._model.settings.edits:
            return self._written
        return {language: self._staged(language, edits)[1].tree for language in self._written}

    def editors(self, edits: Edits) -> dict[str, GraphEditor]:
        return {language: tree.editor(edits) for language, tree in self._written.items()}

    def fingerprint(self) -> str:
        """Changes when a fit, a block, an alias or a thesaurus changes the tree that edits start from."""
        nodes = (node for editor in self.editors(()).values() for node in editor.graph)
        shape = sorted(
            (one.id, one.label, [above.id for above in one.parents], one.synonyms) for one in nodes
        )
        return digest(dumps(shape))[:_FINGERPRINT_CHARACTERS]

    def outline(self, revision: int, edits: Edits) -> Outline:
        trees = self.trees(edits)
        return Outline.of(revision, trees, self.counts.of_concepts(trees).__getitem__)

    def preview(self, revision: int, stored: Edits, new: Sequence[tuple[TreeEdit, str]]) -> TreePreview:
        edits = (*stored, *(edit for edit, _ in new))
        trees = self.trees(edits)
        sizes = self.counts.of_concepts(trees)
        touched = self.counts.count([self.counts.branches(named_ids(edit)[:1]) for edit, _ in new])
        filed: list[set[str]] = []
        changes, finding = [], {id for edit, _ in new if _finds_more(edit) for id in named_ids(edit)[:1]}
        for (edit, text), documents in zip(new, touched, strict=True):
            found = (tree.graph.by_id.get(id) for id in named_ids(edit)[:1] for tree in trees.values())
            nodes, is_estimate = [node.successor for node in found if node and node.successor], False
            is_heading = isinstance(edit, Add) and edit.heading
            if is_heading and finding.isdisjoint(below.id for node in nodes for below in node.branch()):
                documents = sum(sizes[node] for node in nodes)
            elif isinstance(edit, Add | Restore | SetSynonyms | Describe):
                filed = filed or self._filed(edits)
                now, then = _paths(self._written, [edit.concept]), _paths(trees, [node.id for node in nodes])
                pairs = zip(self._filed_now, filed, strict=True)
                differing = sum(now.isdisjoint(before) != then.isdisjoint(after) for before, after in pairs)
                documents, is_estimate = self._sample.scaled(differing), not self._sample.is_whole
                if isinstance(edit, Add | Restore):
                    sizes |= dict.fromkeys(nodes, documents)
            changes.append(TreeChange(edit, text, documents, is_estimate))
        outline = Outline.of(revision, trees, sizes.__getitem__)
        return TreePreview(changes, outline, self.counts.left_out(trees))

    def _staged(self, language: str, edits: Edits) -> tuple[ConceptStage, ConceptAssigner]:
        """The stage keeps the model's ranker, so a batch remembers its keyphrases from draft to draft."""
        model = self._model.models[language]
        stage = replace(model.concept_stage, settings=replace(model.settings, edits=edits))
        return stage, stage.product(model.learned[stage.name])

    @cached_property
    def _sample(self) -> DocumentSample:
        return DocumentSample(self._store, self._model.settings)

    @cached_property
    def _batches(self) -> list[tuple[str, Batch]]:
        """The sample, analysed, with the language of the model that describes each batch."""
        routed = (one for batch in batches(self._sample.documents) for one in self._model.routed(batch))
        return [(one.model.settings.language, Batch(one.analysis)) for one in routed]

    @cached_property
    def _filed_now(self) -> list[set[str]]:
        return self._filed(self._model.settings.edits)

    def _filed(self, edits: Edits) -> list[set[str]]:
        """The paths of each document of the sample."""
        staged = {language: self._staged(language, edits) for language in self._model.models}
        filled = (staged[language][0].fill(staged[language][1], batch) for language, batch in self._batches)
        return [set(paths) for columns in filled for paths in columns["concept_paths"]]


def _finds_more(edit: TreeEdit) -> bool:
    """Whether it may bring in documents, which the written fields cannot tell."""
    return not edit.heading if isinstance(edit, Add) else isinstance(edit, Restore | SetSynonyms | Describe)


def _paths(trees: dict[str, CuratedTree], ids: list[str]) -> set[str]:
    return {path for tree in trees.values() for id in ids for path in paths_of(tree, id)}
