"""A watcher can start on an empty index, and refits by itself."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from enriching import abouts, few, ours, put
from samples import news
from watching import STORY, TIMEOUT, eventually, outdated, watching

from aboutness.engine.read.shards import IndexGone
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.indices import delete_index
from aboutness.engine.rest.scan import count, refresh
from aboutness.engine.state.refit_rule import refit_reason
from aboutness.engine.state.store import Store
from aboutness.errors import InputError, UnsafeError
from aboutness.ingest.enrich import enrich
from aboutness.ingest.watch.watcher import Watcher
from aboutness.plugin import Collection
from aboutness.progress import Progress

QUICK = {"refresh_interval": "100ms"}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("aboutness.ingest.watch.watcher._POLL", 0.05)
    monkeypatch.setattr("aboutness.ingest.watch.watcher._SETTLE", 0.1)
    monkeypatch.setattr("aboutness.ingest.watch.following._REVIEW", 0.3)


def add(engine, index, stories):
    bulk_all(engine, index, (action("index", {"_id": story["id"]}, story) for story in stories))
    refresh(engine, index)


def top_concepts(engine, index):
    return {(c.path, c.id) for c in Collection(engine, index).concepts() if c.path.count(" > ") < 2}


def test_it_waits_for_the_first_documents_and_refits_when_they_double(engine, make_index, caplog):
    caplog.set_level("INFO", "aboutness")
    index = make_index([], settings=QUICK)
    watcher = Watcher(engine, index, in_place=True, auto_refit=True, workers=1)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(watcher.run)
        try:
            eventually(lambda: "no documents yet" in caplog.text)
            put(engine, index, "first", STORY)
            eventually(lambda: watcher.stats.last_round or running.done())
            assert abouts(engine, index)["first"]["keyphrases"]
            add(engine, index, news(60))
            eventually(lambda: watcher.stats.refits and Collection(engine, index).tree())
            eventually(lambda: not outdated(engine, index))
        finally:
            watcher.stop()
    running.result()
    assert watcher.stats.failures == 0


def test_it_counts_the_index_only_when_it_may_have_doubled(engine, make_index, monkeypatch, caplog):
    enrich(engine, index := make_index(news(12), settings=QUICK), in_place=True, workers=1)
    counts = []

    def counted(*arguments, **options):
        counts.append(count(*arguments, **options))
        return counts[-1]

    monkeypatch.setattr("aboutness.ingest.watch.following.count", counted)
    with watching(engine, index) as watcher:
        for start, end in (12, 13), (13, 14), (14, 20), (20, 24):
            add(engine, index, news(24)[start:end])
            watcher.idle()
    assert counts == [13, 24] and "there are now 24" in caplog.text


def test_waiting_ends_when_it_is_stopped_or_cannot_succeed(engine, make_index):
    index = make_index([])
    with pytest.raises(InputError, match="--top"):
        Watcher(engine, index, in_place=True, top=0).run()
    stopped, bereft = Watcher(engine, index, in_place=True), Watcher(engine, index, in_place=True)
    stopped.stop()
    stopped.run()
    assert ours(engine, index) == []
    threading.Timer(0.5, delete_index, (engine, index)).start()
    with pytest.raises(IndexGone):
        bereft.run()


@pytest.mark.parametrize(
    ("arriving", "reason"), [({"health"}, "unknown"), ({"health", "farming", "energy"}, "")]
)
def test_a_new_subject_appears_and_the_others_keep_their_paths_and_ids(
    engine, make_index, caplog, arriving, reason
):
    caplog.set_level("INFO", "aboutness")
    stories = news(480)
    usual = [story for story in stories if story["labels"][0] not in arriving]
    index = make_index(usual[:-40], settings=QUICK)
    enrich(engine, index, in_place=True, workers=1)
    before = top_concepts(engine, index)
    with watching(engine, index, auto_refit=True) as watcher:
        add(engine, index, usual[-40:])
        watcher.idle()
        assert "Refitting" not in caplog.text, "More of the same is no drift."
        add(engine, index, [story for story in stories if story not in usual])
        eventually(lambda: watcher.stats.refits)
        watcher.idle()
    assert reason in caplog.text and watcher.stats.refits == 1 and not outdated(engine, index)
    assert len(before & top_concepts(engine, index)) >= 0.95 * len(before) > 0
    found, old = abouts(engine, index), {name for name, _ in before}
    tops = [
        {p.split(" > ")[0] for p in found[s["id"]]["concept_paths"]}
        for s in stories
        if s["labels"] == ["health"]
    ]
    assert sum(bool(names - old) for names in tops) >= 0.8 * len(tops)


def test_status_and_enrich_advise_a_refit_by_the_same_rule(engine, make_index, run):
    stories = news(480)
    usual = [story for story in stories if story["labels"] != ["health"]]
    index = make_index(usual[:-40])
    enrich(engine, index, in_place=True, workers=1)
    add(engine, index, usual[-40:])
    assert not enrich(engine, index, workers=1).refit_reason
    assert "--refit" not in run("status", index, code=0).stdout
    add(engine, index, [story for story in stories if story not in usual])
    reason = enrich(engine, index, workers=1).refit_reason
    assert "is usual" in reason and f"{reason} To bring" in run("status", index, code=0).stdout


def test_drift_is_judged_against_what_is_usual():
    def reason(share, usual):
        return refit_reason(400, 300, {"documents": 100, "novelty": 100 * share, "usual": usual}, [])

    assert not reason(0.3, usual=0.3) and reason(0.1, usual=0.02)


@pytest.fixture
def outgrown(engine, make_index):
    index = make_index(few(2), settings=QUICK)
    enrich(engine, index, in_place=True, workers=1)
    add(engine, index, news(12))
    return index


def test_documents_are_enriched_during_a_refit_and_stopping_leaves_nothing_behind(engine, outgrown):
    paused, version = threading.Event(), Store(engine, outgrown).version()

    class Pausing(Progress):
        def start(self, step, total=None):
            if step == "Analysing":
                paused.set()
                eventually(lambda: self.watcher.stopped.is_set() if hasattr(self, "watcher") else False)

    with watching(engine, outgrown, auto_refit=True, progress=(progress := Pausing())) as watcher:
        progress.watcher = watcher
        assert paused.wait(TIMEOUT)
        put(engine, outgrown, "meanwhile", STORY)
        watcher.idle()
        assert abouts(engine, outgrown)["meanwhile"]["keyphrases"]
    assert (Store(engine, outgrown).version(), ours(engine, outgrown)) == (version, ["model"])


def test_a_refit_that_fails_is_reported_and_the_watcher_goes_on(engine, outgrown, caplog):
    class Failing(Progress):
        def start(self, step, total=None):
            if step == "Analysing":
                raise UnsafeError("The disk is full.")

    with watching(engine, outgrown, auto_refit=True, progress=Failing()) as watcher:
        eventually(lambda: "The disk is full" in caplog.text)
        put(engine, outgrown, "later", STORY)
        watcher.idle()
    assert (watcher.stats.failures, watcher.stats.refits, outdated(engine, outgrown)) == (1, 0, set())
