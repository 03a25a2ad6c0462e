"""Telling calendar days from times, by the engine's statistics."""

from aboutness.plugin.stored.date_fields import DAY_MILLISECONDS, _field


def has_times(documents, extra):
    first, last = (float(day * DAY_MILLISECONDS) for day in (19_000, 20_000))
    total = float((19_501 * documents + 1) * DAY_MILLISECONDS + extra)
    dates = {"count": documents, "min": first, "max": last, "sum": total}
    return _field("date", {"doc_count": documents, "dates": dates}).has_times


def test_the_rounded_sum_of_millions_of_days_is_not_taken_for_a_time():
    for documents in 10, 6_000_000, 50_000_000, 100_000_000:
        assert not has_times(documents, 0) and has_times(documents, 3_600_000)
