"""Fitting a concept tree in memory, and looking at it."""

import orjson
from samples import news

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import adjust, fit
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings


def documents_of(stories):
    return [Document(story["id"], story["title"], (story["text"],)) for story in stories]


STORIES = news()
DOCUMENTS = documents_of(STORIES)


def fitted(documents, previous=None):
    return fit(MemoryCorpus(documents), Settings(), previous)


def tree_of(model):
    return orjson.loads(model.to_parts()["concepts"])


def described(model, documents=DOCUMENTS):
    return model.describe(model.analyser.analyse(documents))


def curated(model, **curation):
    return adjust(model, model.settings.changed(curation=curation))


def paths_of(model, label):
    return sorted(concept["path"] for concept in tree_of(model) if concept["label"] == label)
