"""Which language a document is taken to be in."""

import pytest
from multilingual import HUNGARIAN, notes

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.detection import detector, mixed_batch
from aboutness.ingest.detection.prior import estimate_prior
from aboutness.mappings.document import Document
from aboutness.mappings.languages import has_enough, language_code


def detected(texts, among=(), named=(), **options):
    """The languages of the texts, in a collection that also has the sources `among`."""
    documents = [one if isinstance(one, Document) else Document("", "", (one,)) for one in texts]
    corpus = MemoryCorpus(documents + [Document("", "", (one["text"],)) for one in among], **options)
    return corpus.languages(estimate_prior(corpus.census, named)[0])[: len(texts)]


@pytest.mark.parametrize(
    "text",
    [
        "Van de Graaff generator",
        "Las Vegas casino",
        "Magento getCollection addAttributeToFilter",
        "The Café de la Paix serves crème brûlée.",
        "Net 5,120,000 vs 4,300,000 Shr 12 vs 10 cts",
        "1234 5678",
        "<p></p>",
    ],
)
def test_names_code_and_figures_are_not_foreign(text):
    assert detected([text], notes("en", 50)) == ["en"]


def test_strays_are_told_in_any_script():
    texts = [
        HUNGARIAN,
        "太阳能电池效率提高了。",
        "Тепловой насос потребляет меньше энергии.",
        notes("de", 1)[0]["text"],
        "",
    ]
    assert detected(texts, notes("en", 50)) == ["hu", "zh", "ru", "de", ""]


@pytest.mark.parametrize("code", ["en", "de", "fr"])
def test_a_short_text_goes_with_its_collection(code):
    assert detected(["Linux", "Information", "2024"], notes(code, 50)) == [code] * 3


def test_markup_and_a_quotation_do_not_decide():
    german = " ".join(one["text"] for one in notes("de", 30))
    style = "<style>/* this is the style of the page and of all that is in it */</style>" * 40
    quoting = f"{german} {notes('en', 1)[0]['text'] * 3} {german}"
    assert detected(
        [f"<html><head>{style}</head><body><p>{german[:300]}</p></body></html>", quoting], notes("en", 50)
    ) == ["de", "de"]


def test_a_language_depends_on_neither_order_nor_batches():
    texts = [one["text"][: 10 + n] for code in ("en", "de", "fr") for n, one in enumerate(notes(code, 60))]
    assert detected(texts[::-1], batch_characters=300)[::-1] == detected(texts)


def test_odd_characters_do_not_shift_the_documents_after_them():
    odd = ["a\0b", "a &#0; b", "<p>\0</p>" * 100, "\ud800", "İ ẞ"]
    assert detected([*odd, HUNGARIAN], notes("en", 50))[-1] == "hu"


def test_plain_english_never_reaches_the_detector(monkeypatch):
    monkeypatch.delattr(mixed_batch, "shortfalls")
    assert set(detected([one["text"] for one in notes("en", 50)])) == {"en"}


def test_the_detector_works_where_the_cache_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ABOUTNESS_CACHE", str(tmp_path / "file" / "cache"))
    assert detector._identifier.__wrapped__().classify(HUNGARIAN)[0] == "hu"


@pytest.mark.parametrize(
    ("value", "code"),
    [
        *((value, "de") for value in ("de", "DE", " de-AT ", "de_DE", "de_DE.UTF-8", "deu", "ger", "German")),
        *(("no", "nb"), ("zh-Hant", "zh"), ("cmn", "zh"), ("hu", "hu"), ("Turkish", "tr")),
        *((value, "") for value in ("", "und", "unknown", "xx", "n/a", "7", "x" * 10_000)),
    ],
    ids=lambda value: value[:10],
)
def test_what_a_language_field_may_hold(value, code):
    assert language_code(value) == code


def test_a_language_that_a_document_names_is_trusted():
    text = notes("en", 1)[0]["text"]
    documents = [Document("", "", (text,), language=said) for said in ("fr-CA", "unknown")]
    assert detected([*documents, Document("", language="fr")]) == ["fr", "en", ""]


@pytest.mark.parametrize(
    ("english", "german", "is_enough"),
    [(100, 8, False), (100, 20, True), (1, 1, True), (0, 1, True), (20, 3, False), (1_000_000, 500, False)],
)
def test_a_handful_is_not_a_language(english, german, is_enough):
    assert has_enough("de", {"en": english, "de": german}) == is_enough
