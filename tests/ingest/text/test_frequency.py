"""We read wordfreq's files ourselves, so its own answers are the reference."""

import pytest
import wordfreq

from aboutness.ingest.text.frequency import zipf_frequencies


@pytest.mark.parametrize(("code", "word"), [("en", "harvest"), ("da", "høst")])
def test_frequencies_are_those_of_wordfreq(code, word):
    assert list(zipf_frequencies(code)) == list(dict.fromkeys(wordfreq.iter_wordlist(code)))
    assert zipf_frequencies(code)[word] == wordfreq.zipf_frequency(word, code)


def test_a_language_without_a_list_has_none():
    assert zipf_frequencies("xx") == {}
