"""Other keyphrase extractors, each as a function from a text to its phrases, best first."""

from importlib.util import find_spec

from aboutness.ingest.resources import load_spacy

# More than the ten that are scored, since repeats are dropped first.
TOP = 20


def yake(language, top=TOP):
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, top=top)
    return lambda text: [phrase for phrase, _ in extractor.extract_keywords(text)]


def yake_rust(language, top=TOP):
    from yake_rust import Yake

    extractor = Yake(language=language)
    return lambda text: [phrase for phrase, _ in extractor.get_n_best(text, n=top)]


def pytextrank(language):
    import pytextrank  # noqa: F401 (registers the spaCy component)

    nlp = load_spacy(language)
    nlp.add_pipe("textrank")
    return lambda text: [phrase.text for phrase in nlp(text)._.phrases[:TOP]]


def keybert(language):
    """With noun phrases as candidates, which suits it better than its default of single words."""
    from keybert import KeyBERT
    from sklearn.feature_extraction.text import CountVectorizer
    from spacy.matcher import Matcher

    model, nlp = (
        KeyBERT("sentence-transformers/all-MiniLM-L6-v2"),
        load_spacy(language, exclude=("parser", "ner")),
    )
    matcher = Matcher(nlp.vocab)
    shape = [{"POS": "ADJ", "OP": "*"}, {"POS": {"IN": ["NOUN", "PROPN"]}, "OP": "+"}]
    matcher.add("noun phrase", [shape], greedy="LONGEST")

    def extract(text):
        phrases = [" ".join(span.text.lower().split()) for span in matcher(nlp(text), as_spans=True)]
        vectoriser = CountVectorizer(analyzer=lambda _: phrases)
        return [phrase for phrase, _ in model.extract_keywords(text, vectorizer=vectoriser, top_n=TOP)]

    return extract


PEERS = {"YAKE": yake, "yake-rust": yake_rust, "PyTextRank": pytextrank, "KeyBERT": keybert}


def is_installed(name):
    return find_spec(PEERS[name].__name__) is not None


def whole_text(title, text):
    return f"{title.rstrip('.')}. {text}" if title else text
