"""An editor's work outlives a change of `--encoder`."""

from dataclasses import replace

from samples import news
from trees import described, documents_of, fitted, tree_of

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import adjust, fit
from aboutness.mappings.edits import Pin, Rename

DOCUMENTS = documents_of(news(120))


def test_pinned_levels_keep_their_concepts_and_documents_when_an_encoder_comes_and_goes(encoder):
    def pinned(model):
        return {(one["id"], one["path"]) for one in tree_of(model) if one["path"].count(" > ") < 2}

    def subjects(model):
        return [about["concept_paths"][:1] for about in described(model, DOCUMENTS)]

    model = fitted(DOCUMENTS)
    edits = Rename(tree_of(model)[0]["id"], "Mine"), Pin(2)
    first = model = adjust(model, replace(model.settings, edits=edits))
    for name in (encoder.name, first.settings.encoder):
        model = fit(MemoryCorpus(DOCUMENTS), replace(model.settings, encoder=name), model)
        assert model.learned["concepts"].regions.space.encoder == (encoder if name else None)
        assert pinned(model) == pinned(first)
        same = [one == other for one, other in zip(subjects(model), subjects(first), strict=True)]
        assert sum(same) > 0.9 * len(same)
