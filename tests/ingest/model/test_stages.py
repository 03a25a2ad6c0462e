"""The model is its list of stages, and a new stage needs nothing but its place in that list."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from samples import news

from aboutness.errors import InputError
from aboutness.ingest.core.layout import SCALAR
from aboutness.ingest.core.network import Network
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.statistics import Statistics
from aboutness.ingest.keyphrases.features import features
from aboutness.ingest.methods.registry import FIELDS
from aboutness.ingest.model import fit as fitting
from aboutness.ingest.model import model as modelling
from aboutness.ingest.model import stage_list
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, adjust, fit
from aboutness.ingest.model.model import Model
from aboutness.ingest.model.stage_list import stages
from aboutness.ingest.stages.stage import SharedPass, Stage
from aboutness.mappings import ROOT, parts, template
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings

NEWS = [Document(row["id"], row["title"], (row["text"],)) for row in news()]
EVERYTHING = Settings(keyphrases="basic", extra_fields=tuple(FIELDS))


@pytest.fixture(scope="module")
def model():
    return fit(MemoryCorpus(NEWS), Settings())


def described(model):
    return model.describe(model.analyser.analyse(NEWS))


@pytest.mark.parametrize("settings", [Settings(), EVERYTHING])
def test_a_stage_needs_only_what_comes_before_it(settings):
    names, filled = {"settings"}, set()
    for stage in stages(settings):
        assert set(stage.needs()) <= names and set(stage.reads) <= filled, stage
        assert stage.name not in names and not filled & set(stage.fields), stage
        names.add(stage.name)
        filled.update(stage.fields)


def test_the_stages_fill_the_mapped_fields_and_store_versioned_parts():
    listed = stages(EVERYTHING)
    mapped = template("about")["properties"][ROOT]["properties"]
    assert {field for stage in listed for field in stage.fields} == mapped.keys() - {
        "fingerprint",
        "language",
    }
    stored = [stage.part for stage in listed if stage.part]
    assert len(set(stored)) == len(stored) and set(stored) <= parts.VERSIONS.keys()


def test_a_model_fills_and_stores_what_its_stages_say(model):
    fitted = [stage for stage in stages(model.settings) if not stage.command]
    assert list(described(model)[0]) == [field for stage in fitted for field in stage.fields]
    assert {stage.part for stage in fitted if stage.part} < model.to_parts().keys() <= parts.VERSIONS.keys()


class CountingCorpus(MemoryCorpus):
    passes = 0

    def gather(self, analyser, visit):
        self.passes += 1
        return super().gather(analyser, visit)


class EagerCorpus(MemoryCorpus):
    def precompute(self, analyser, work):
        self.precomputed = work(analyser.analyse(self.documents))


def test_early_work_spares_the_stored_model_its_ranking(model, monkeypatch):
    expected, corpus = described(model), EagerCorpus(NEWS)
    stored = Model.from_parts(fit(corpus, Settings()).to_parts().get)
    monkeypatch.delattr("aboutness.ingest.keyphrases.ranker.Ranker.scores")
    assert stored.describe(stored.analyser.analyse(NEWS), corpus.precomputed) == expected


def test_stages_share_their_passes():
    fit(corpus := CountingCorpus(NEWS), Settings())
    assert corpus.passes == 2


def test_only_the_named_stages_and_their_needs_are_fitted(model):
    keyphrases = described(fit(MemoryCorpus(NEWS), Settings(), only=KEYPHRASES_ONLY))
    assert keyphrases == [{name: about[name] for name in keyphrases[0]} for about in described(model)]
    assert list(keyphrases[0]) == ["keyphrases", "keyphrase_scores"]


@dataclass(frozen=True)
class LengthStage(Stage):
    name, part, layout, fields = "length", "mean-length", SCALAR, ("is_long",)
    optional = True

    statistics: Statistics

    def shared_pass(self, fitting, previous):
        return SharedPass(
            lambda batch: len(batch.analysis.words), sum, lambda n: n / self.statistics.documents
        )

    def fill(self, product, batch):
        analysis = batch.analysis
        words = np.bincount(analysis.passages.document[analysis.words.start])
        return {"is_long": (words > product).tolist()}


def test_a_new_stage_is_fitted_stored_and_run_and_older_models_still_open(model, monkeypatch):
    older = model.to_parts()
    listed = stages(Settings())
    listed.insert([stage.name for stage in listed].index("coherence"), LengthStage)
    for module in (stage_list, fitting, modelling):
        monkeypatch.setattr(module, "stages", lambda settings: listed)
    newer = Model.from_parts(fit(corpus := CountingCorpus(NEWS), Settings()).to_parts().get)
    assert corpus.passes == 2
    assert newer.learned["length"] == model.statistics.tokens / model.documents
    assert {about["is_long"] for about in described(newer)} == {True, False}
    assert described(Model.from_parts(older.get)) == described(model)


@pytest.mark.parametrize("damage", [None, b"", b"rubbish"])
def test_a_damaged_part_names_its_remedy(model, damage):
    with pytest.raises(InputError, match="enrich INDEX --refit"):
        Model.from_parts((model.to_parts() | {parts.CONCEPT_TREE: damage}).get)
    with pytest.raises(InputError, match="aboutness train INDEX"):
        model.with_attachments({parts.CLASSIFIER: b"rubbish"}.get)


def test_adjusting_keeps_the_record_of_the_fit(model):
    stored = Model.from_parts(replace(model, dependencies={"text rules": "0"}).to_parts().get)
    assert adjust(stored, Settings(top=3)).to_parts()[parts.ANALYSIS] == b'{"text rules":"0"}'


def with_ranker(model, rows, first=None):
    ranker = model.learned["ranker"]
    network = Network((ranker.network.first if first is None else first)[rows], ranker.network.second)
    ranker = replace(ranker, features=[ranker.features[row] for row in rows], network=network)
    return replace(model, learned={**model.learned, "ranker": ranker})


def test_the_shipped_ranker_weighs_each_feature_under_a_name_of_its_own(model):
    candidates = model.ranker.finder.find(model.analyser.analyse(NEWS))
    names = features(candidates, model.terms.domain, {}).names
    assert sorted(model.learned["ranker"].features) == sorted(set(names)) == sorted(names)


def test_the_order_of_the_rankers_features_does_not_matter(model):
    shuffled = np.random.default_rng(0).permutation(len(model.learned["ranker"].features))
    assert described(with_ranker(model, shuffled)) == described(model)


def test_a_feature_that_a_stored_ranker_never_saw_has_no_weight(model):
    ranker = model.learned["ranker"]
    rows, newer = np.arange(len(ranker.features)), ranker.features.index("count")
    zeroed = ranker.network.first * (rows != newer)[:, None]
    without = described(with_ranker(model, rows[rows != newer]))
    assert without == described(with_ranker(model, rows, zeroed)) != described(model)
