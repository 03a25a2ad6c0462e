"""`cluster` on a real engine."""

import json
from collections import Counter

from enriching import sources
from labelling import TRUTH
from samples import TOPICS


def test_clusters_follow_the_topics_and_keep_their_ids(engine, scratch, run):
    clusters = json.loads(run("cluster", scratch, "--clusters", 6, "--json", code=0).stdout)
    found = sources(engine, scratch)
    assert len({(source["about"]["cluster"], *TRUTH[id]) for id, source in found.items()}) == 6
    sizes = Counter(source["about"]["cluster"] for source in found.values())
    assert sizes == {cluster["name"]: round(cluster["share"] * 180) for cluster in clusters}
    ids = {cluster["name"]: cluster["id"] for cluster in clusters}
    assert ids.keys() >= {"energy", "health", "space", "sport"}
    assert all(source["about"]["cluster_id"] == ids[source["about"]["cluster"]] for source in found.values())
    printed = run("cluster", scratch, "--clusters", 7, code=0).stdout
    assert all(id in printed for id in ids.values())


def test_the_number_of_clusters_is_chosen(scratch, run):
    assert len(json.loads(run("cluster", scratch, "--json", code=0).stdout)) == len(TOPICS)
