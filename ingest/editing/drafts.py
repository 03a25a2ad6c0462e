"""One stored model's trees under other edits than those that it was made with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...engine.connection import dumps
from ...engine.state.chunks import digest
from ...engine.state.store import Store
from ...mappings import Json
from ...mappings.edits import Add, Describe, Restore, SetSynonyms, TreeEdit
from ..concepts.curated import CuratedTree, written
from ..concepts.editing import GraphEditor
from ..corpus.corpus import batches
from ..enricher import Enricher
from ..model.multilingual import MultilingualModel
from .checking import named_ids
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
        self._store, self._model, self.version = store, enricher.model, enricher.version
        self._written = _trees(self._model)
        self.counts = WrittenCounts(store, self._written)

    def trees(self, edits: Edits) -> dict[str, CuratedTree]:
        """By language, the main one first."""
        return _trees(self._with(edits))

    def editors(self, edits: Edits) -> dict[str, GraphEditor]:
        return {language: tree.editor(edits) for language, tree in self._written.items()}

    def waiting(self, edits: Edits) -> list[TreeEdit]:
        """Those that no tree can carry out."""
        applied = {edit for editor in self.editors(edits).values() for edit in editor.applied}
        return [edit for edit in edits if edit not in applied]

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
        model = self._with((*stored, *(edit for edit, _ in new)))
        trees = _trees(model)
        sizes = self.counts.of_concepts(trees)
        touched = self.counts.count([self.counts.branches(named_ids(edit)[:1]) for edit, _ in new])
        filed: list[set[str]] = []
        changes = []
        for (edit, text), documents in zip(new, touched, strict=True):
            is_estimate = False
            found = [
                (tree, tree.graph.by_id.get(id)) for id in named_ids(edit)[:1] for tree in trees.values()
            ]
            nodes = [(tree, node.successor) for tree, node in found if node and node.successor]
            if isinstance(edit, Add) and edit.heading:
                documents = sum(sizes[node] for _, node in nodes)
            elif isinstance(edit, Add | Restore | SetSynonyms | Describe):
                filed = filed or self._filed(model)
                paths = {written(path) for tree, node in nodes for path in tree.paths_to(node)}
                before = self._written_paths(edit.concept)
                differing = (
                    bool(paths & new) != bool(before & old)
                    for new, old in zip(filed, self._filed_now, strict=True)
                )
                documents, is_estimate = self._sample.scaled(sum(differing)), not self._sample.is_whole
                if isinstance(edit, Add | Restore):
                    sizes |= {node: documents for _, node in nodes}
            changes.append(TreeChange(edit, text, documents, is_estimate))
        return TreePreview(
            changes, Outline.of(revision, trees, sizes.__getitem__), self.counts.left_out(trees)
        )

    def _written_paths(self, id: str) -> set[str]:
        return {path for tree in self._written.values() for path in paths_of(tree, id)}

    def _with(self, edits: Edits) -> MultilingualModel:
        settings = self._model.settings
        return (
            self._model if edits == settings.edits else self._model.adjusted(replace(settings, edits=edits))
        )

    @cached_property
    def _sample(self) -> DocumentSample:
        return DocumentSample(self._store, self._model.settings)

    @cached_property
    def _filed_now(self) -> list[set[str]]:
        return self._filed(self._model)

    def _filed(self, model: MultilingualModel) -> list[set[str]]:
        """The paths of each document of the sample."""
        described = (model.describe(batch) for batch in batches(self._sample.documents))
        return [set(about["concept_paths"]) for abouts in described for about in abouts]


def _trees(model: MultilingualModel) -> dict[str, CuratedTree]:
    codes = model.languages.modelled[:1] if model.languages.has_one_tree else model.languages.modelled
    return {code: model.models[code].concept_tree for code in codes}
