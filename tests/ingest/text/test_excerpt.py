import numpy as np
import pytest

from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.text.excerpt import excerpt
from aboutness.mappings.document import Document

DOCUMENTS = [
    Document("oil", "OIL PRICES RISE", ("Crude oil prices rose on Monday.\n\nOPEC cut its output.",)),
    Document("title", "Tidal power", ()),
    Document("page", "", ("<p>Heat pumps <b>warm</b> houses.</p><p>They use little power.</p>",)),
    Document("oil again", "Crude oil", ("Oil tankers wait in the harbour.",)),
    Document("empty", "", ()),
    Document("stated", "Help", ("My card was declined.", "Booking XK42P9Q was not refunded.")),
    Document("defined", "", ("Magnetic resonance imaging (MRI) was used in St. Petersburg.",)),
    Document("late", "", ("The parcel has not arrived, and my top up failed.",)),
]


def spans(occurrences):
    columns = occurrences.key, occurrences.start, occurrences.length, occurrences.marks
    return [column.tolist() for column in columns]


def contents(analysis):
    passages = analysis.passages
    by_token = passages.start, passages.end, passages.kind, passages.shape, passages.opens, analysis.tags
    arrays = (
        *by_token,
        passages.words[passages.word],
        passages.field_start,
        passages.document_start,
        passages.body_start,
        analysis.codes,
        *vars(analysis.definitions).values(),
        *vars(analysis.statements).values(),
    )
    fields = [passages.text[at:].partition("\x1e")[0] for at in passages.field_start[:-1]]
    return list(analysis.documents), fields, spans(analysis.words), spans(analysis.phrases), arrays


@pytest.mark.parametrize("rows", [[0], [7], [4], [1, 5, 6], [0, 2, 4, 5, 7], []])
def test_an_excerpt_is_the_analysis_of_its_documents(rows):
    whole = Analyser().analyse(DOCUMENTS)
    assert len(whole.codes) and len(whole.definitions.start) and len(whole.statements.start) > 2

    taken = excerpt(whole, np.array(rows, np.int64))
    np.testing.assert_equal(contents(taken), contents(Analyser().analyse([DOCUMENTS[row] for row in rows])))
