"""The spaCy component, `nlp.add_pipe("aboutness", config={"index": ...})`.

spaCy imports this whenever it makes a pipeline, so it loads nothing of ours until it is added to one.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..mappings.document import Document

if TYPE_CHECKING:
    from .enricher import Enricher


class Component:
    """Sets `doc._.about`, from the text and from `doc._.title` if that was set."""

    def __init__(self, enricher: "Enricher") -> None:
        self.enricher = enricher
        for name in ("about", "title"):
            if not Doc.has_extension(name):
                Doc.set_extension(name, default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 500) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            documents = [Document("", doc._.title or "", (doc.text,) if len(doc) else ()) for doc in batch]
            for doc, about in zip(batch, self.enricher.describe(documents), strict=True):
                doc._.about = about
                yield doc


@Language.factory("aboutness", default_config={"url": None}, assigns=["doc._.about"])
def make_component(nlp: Language, name: str, index: str, url: str | None) -> Component:
    """Credentials come from the environment only, since spaCy saves a component's config."""
    from ..engine.connection import Engine
    from .enricher import Enricher

    return Component(Enricher.load(Engine(url), index))
