"""aboutness trends"""

from dataclasses import asdict

import click

from ..engine.connection import Engine
from ..mappings.languages import language_name
from ..plugin import Dates, Trend, Trends
from ..plugin.trends.comparison import TRENDS
from ..plugin.trends.stories import MOST_COMPARED
from ..plugin.trends.timeline import Period
from .connection import with_engine
from .facets import OTHER_LANGUAGES, open_collection
from .options import selection_options
from .output import counted, json_option, print_json, print_table, printable
from .unknown_names import note_unknown_names

_VARIANTS_SHOWN = 4
_FIELDS_SHOWN = 5


def _period(period: Period) -> str:
    dates = period.since if period.since == period.until else f"{period.since} to {period.until}"
    return f"{dates} ({counted(period.documents, 'document')})"


def _heading(trends: Trends) -> list[str]:
    timeline = trends.timeline
    others = [name for name in timeline.date_fields if name != timeline.date_field]
    choice = f" --date-field chooses another, such as {', '.join(others[:_FIELDS_SHOWN])}." if others else ""
    lines = [f"Dates are from '{timeline.date_field}', in {timeline.time_zone}.{choice}"]
    if trends.language:
        lines.append(f"Documents in {language_name(trends.language)}. {OTHER_LANGUAGES}")
    if trends.period and trends.baseline:
        lines.append(f"Comparing {_period(trends.period)} with {_period(trends.baseline)}.")
    if timeline.undated:
        lines.append(f"Left out: {counted(timeline.undated, 'document')} with no date.")
    return lines


def _why_nothing(trends: Trends) -> str:
    if not trends.period or not trends.baseline:
        return "No enriched document with a date matches."
    bars = trends.timeline.bars
    extent = (
        f"The documents run from {bars[0].since} to {bars[-1].until}: choose --since and --until within that."
    )
    if not trends.period.documents:
        return f"The period has no documents. {extent}"
    if not trends.baseline.documents:
        return f"Nothing came before the period. {extent}"
    return "Nothing rose or fell by more than chance would explain."


def _row(trend: Trend) -> tuple[object, ...]:
    names = {variant.label.casefold(): variant.label for variant in trend.variants}
    names.pop(trend.label.casefold(), None)
    variants = list(names.values())
    more = [f"and {len(variants) - _VARIANTS_SHOWN} more"] if len(variants) > _VARIANTS_SHOWN else []
    change = "new" if trend.new else f"{trend.share_before:.1%} to {trend.share:.1%}"
    with_it = "; ".join(variants[:_VARIANTS_SHOWN] + more)
    return "", trend.label, trend.facet, trend.count_before, trend.count, change, with_it


def _print(trends: Trends) -> None:
    for line in _heading(trends):
        click.echo(printable(line))
    for title, listed in {"Rising": trends.rising, "Falling": trends.falling}.items():
        if listed:
            click.secho(f"\n{title}", bold=True)
            print_table(map(_row, listed), ("", "value", "facet", "before", "now", "share", "with it"))
    if not trends.rising and not trends.falling:
        click.echo(_why_nothing(trends))


@click.command("trends")
@click.argument("index")
@click.argument("query", default="")
@click.option("--date-field", metavar="FIELD", help="The field with the dates.  [default: the likeliest]")
@click.option("--since", metavar="DATE", help="The period's first day, month, year or moment.")
@click.option("--until", metavar="DATE", help="Its last.  [default: that of the latest document]")
@click.option("--baseline-since", metavar="DATE", help="Where the time to compare it with starts.")
@click.option(
    "--time-zone", metavar="ZONE", help="Where days begin, as Europe/Paris or -05:00.  [default: UTC]"
)
@selection_options
@click.option(
    "--top", type=click.IntRange(1, MOST_COMPARED), default=TRENDS, show_default=True, help="Stories a list."
)
@json_option
@with_engine
def command(
    engine: Engine,
    index: str,
    query: str,
    date_field: str | None,
    since: str | None,
    until: str | None,
    baseline_since: str | None,
    time_zone: str | None,
    top: int,
    as_json: bool,
    **selected: tuple[str],
) -> None:
    """Show what is new, rising and falling among the documents that have all the words of QUERY.

    It compares the share that each concept, keyphrase, class and cluster has in a period with its share in
    the time before, and lists only what chance would not explain. With no --since, the period is the latest
    week, or longer where documents are few. Dates are written as 2024-03-31, 2024-03 or 2024-03-31T09:00.
    """
    dates = Dates(since, until, date_field, time_zone)
    collection = open_collection(engine, index)
    trends = collection.trends(query, selected, dates=dates, baseline_since=baseline_since, size=top)
    note_unknown_names(collection, selected)
    if as_json:
        print_json(asdict(trends))
    else:
        _print(trends)
