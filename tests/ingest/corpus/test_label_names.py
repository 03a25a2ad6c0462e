"""Labels that share a cell are separate classes, and a name with a comma in it stays one."""

import pytest

from aboutness.ingest.corpus.label_names import named_classes
from aboutness.ingest.terms import terms
from aboutness.mappings.document import Document


@pytest.mark.parametrize(
    ("value", "others", "classes"),
    [
        ("energy#housing", ["energy", "housing"], ["energy", "housing"]),
        ("billing, Login", ["billing", "login"], ["billing", "login"]),
        ("a|b|c", ["a", "b", "c", "a|b"], ["a", "b", "c"]),
        ("C#; Java", ["C#", "C", "Java"], ["C#", "Java"]),
        ("Food, drink, travel", ["Food, drink", "travel"], ["Food, drink", "travel"]),
        ("energy#rare", ["energy", "housing", "energy#housing"], ["energy", "rare"]),
        ("['wind', 'sun']", [], ["wind", "sun"]),
        ("[]", ["wind"], []),
        *((cell, ["a", "b"], [cell]) for cell in ('["a" b]', '["a"] and ["b"]', "['a', None]")),
        ("Health, safety and environment", ["Health", "sport"], ["Health, safety and environment"]),
        ("C#, C", ["C#", "C", "Java", "C#Java"], ["C#", "C"]),
        ("a; b, c", ["a", "b", "c"], ["a", "b", "c"]),
        *((cell, ["a", "b"], ["a", "b"]) for cell in ("a;#b", "a||b", "[a, b]", "{a,b}", "a, b,", "a、b")),
        ("TCP/IP", ["IP"], ["TCP/IP"]),
        ("C#", ["C", "Java", "C#Java"], ["C#"]),
    ],
)
def test_joined_labels(value, others, classes):
    assert list(named_classes({value: 1} | dict.fromkeys(others, 2))[value]) == classes


def test_terms_by_label_know_only_the_true_classes():
    texts = {
        "energy": "Wind farms grow.",
        "housing": "Rent control helps.",
        "energy#housing": "Heat pumps hum.",
    }
    documents = [Document(f"{label}{n}", "", (texts[label],), (label,)) for label in texts for n in range(3)]
    found = {(term.label, term.term) for term in terms(documents, by_label=True)}
    assert {label for label, _ in found} == {"energy", "housing"}
    assert {("energy", "heat pump"), ("housing", "heat pump")} <= {(a, b.removesuffix("s")) for a, b in found}
