"""`benchmarks/` and `training/` reach into the package, where a renaming would break them unnoticed."""

from importlib import import_module
from pathlib import Path

import pytest
from samples import news

ROOT = Path(__file__).parent.parent
RECORDS = [story | {"split": "test", "keyphrases": story["labels"]} for story in news(60)]


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


@pytest.mark.parametrize("folder", ["benchmarks", "training"])
def test_every_script_can_be_imported(folder):
    files = sorted((ROOT / folder).rglob("*.py"))
    assert files
    for file in files:
        import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))


def test_the_replication_of_domain_coherence_runs(monkeypatch, tmp_path, capsys):
    paper = import_module("benchmarks.papers.domain_coherence")
    monkeypatch.setattr(paper, "CORPORA", {"GENIA": "genia"})
    paper.replicate(lambda _name: RECORDS, tmp_path)
    assert "| GENIA | LDA |" in capsys.readouterr().out


def test_the_replication_of_the_transition_point_runs(tmp_path, capsys):
    (tmp_path / "quran.terms.txt").write_text("inflation\n")
    import_module("benchmarks.papers.transition_point").replicate(lambda _name: RECORDS, tmp_path)
    assert "| `entropy+tp` |" in capsys.readouterr().out
