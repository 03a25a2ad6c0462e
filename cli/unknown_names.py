"""Says why a name given to --concept, --label or the like selects nothing."""

from collections.abc import Iterator, Mapping, Sequence

import click

from ..errors import nearest_names
from ..mappings import CLUSTER, CONCEPT_IDS, CONCEPT_PATHS, KEYPHRASES, LABELS, LANGUAGE
from ..plugin import Collection
from ..plugin.counts.background import KEPT_VALUES
from ..plugin.counts.languages import ALL_LANGUAGES
from ..plugin.facets import values_of
from ..plugin.stored.model import SearchModel
from .output import printable

_LISTED = "`aboutness facets {index}` lists the commonest."
_REFIT = "Run `aboutness enrich {index} --refit`."
# By option: its field, its noun, the next step, and the step if no document has any value there.
_KINDS = {
    "keyphrase": (KEYPHRASES, "keyphrase", "To find it in the text, give it as QUERY.", _REFIT),
    "label": (LABELS, "class", _LISTED, "Run `aboutness train {index}`, then `aboutness classify {index}`."),
    "cluster": (CLUSTER, "cluster", _LISTED, "Run `aboutness cluster {index}`."),
    "language": (LANGUAGE, "language", "Choose from: {known}, all.", _REFIT),
}


def note_unknown_names(collection: Collection, selected: Mapping[str, Sequence[str]]) -> None:
    """A note and no error: the other names still select, and a script may ask for one that comes and goes."""
    for option, given in selected.items():
        if names := [name for name in values_of(given) if (option, name) != ("language", ALL_LANGUAGES)]:
            model, index = collection.model(), collection.index
            notes = (
                _concepts(model, index, names)
                if option == "concept"
                else _values(model, index, option, names)
            )
            for note in notes:
                click.echo(printable(note), err=True)


def _concepts(model: SearchModel, index: str, names: Sequence[str]) -> Iterator[str]:
    unknown = [name for name in names if not model.concepts.paths(name)]
    # Documents keep the concepts of an earlier tree until they are written again.
    held = model.held(CONCEPT_PATHS, unknown) | model.held(CONCEPT_IDS, unknown)
    for name in (name for name in unknown if name not in held):
        known = (one for concept in model.concepts.by_path.values() for one in (concept.label, concept.path))
        nearest = nearest_names(name, known)
        yield f"There is no concept {name!r}. {nearest}`aboutness concepts {index}` lists them."


def _values(model: SearchModel, index: str, option: str, names: Sequence[str]) -> Iterator[str]:
    field, noun, step, first_step = _KINDS[option]
    held = model.held(field, names)
    if not (unknown := [name for name in names if name not in held]):
        return
    if not (known := model.frequencies({field: KEPT_VALUES})[field].counts):
        yield f"No document has a {noun} yet. {first_step.format(index=index)}"
        return
    step = step.format(index=index, known=", ".join(known))
    for name in unknown:
        yield f"No document has the {noun} {name!r}. {nearest_names(name, known)}{step}"
