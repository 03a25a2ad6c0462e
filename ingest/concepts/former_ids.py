"""In release 0.1.0, a concept's id was the key of the term that it was written as."""

from dataclasses import replace

from ...mappings.settings import Curation
from ..core.layout import JSON, Layout
from ..corpus.curator import Curator
from ..text.analysis import Analyser
from .tree import Tree

CURATION: Layout[Curation] = Layout(
    lambda curation, path: JSON.write(curation.to_json(), f"{path}/json"),
    lambda arrays, path: Curation.from_json(JSON.read(arrays, f"{path}/json")),
)


def with_former_ids(tree: Tree, curation: Curation, analyser: Analyser) -> Tree:
    """As that release showed them under this curation. Of joined concepts, the first has the id."""
    curator, ids = Curator(curation, analyser), tree.ids.copy()
    taken, is_blocked = set(ids.tolist()), curator.is_blocked(tree.keys)
    for row, key in enumerate(curator.resolved(tree.keys).tolist()):
        if key not in taken and not is_blocked[row]:
            ids[row] = key
            taken.add(key)
    return replace(tree, ids=ids)
