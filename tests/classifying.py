"""Learning and applying classes in memory, on the sample stories."""

from functools import cache

from samples import news

from aboutness.ingest.classifier.classifier import Classifier
from aboutness.ingest.classifier.learn import learn
from aboutness.ingest.classifier.reading import FeatureReader
from aboutness.ingest.classifier.sample import ClassSample
from aboutness.ingest.classifier.supervision import Supervision
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.statistics import count_statistics
from aboutness.ingest.text.analysis import Analyser
from aboutness.mappings.document import Document
from aboutness.progress import SILENT

STORIES = [Document(s["id"], s["title"], (s["text"],), tuple(s["labels"])) for s in news(240)]
TRAINING, UNSEEN = STORIES[:180], STORIES[180:]


@cache
def reader():
    return FeatureReader(Analyser(), count_statistics(MemoryCorpus(STORIES), Analyser()))


def learned_from(documents, seeds=None, rejected=None, progress=SILENT):
    data = ClassSample.read(documents, reader())
    return learn(data, Supervision.of(documents, seeds, rejected), progress)


def scores_of(classifier, documents):
    return Classifier.from_bytes(classifier.to_bytes()).predict(*reader().read(documents))


def labels_of(classifier, documents):
    return [list(scores) or None for scores in scores_of(classifier, documents)]
