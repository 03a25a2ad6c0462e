"""Finds a collection's languages, and fits a model to each that has enough documents."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ...errors import AboutnessError
from ...mappings.languages import ENGLISH, Languages, commonest_first, language_name
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..corpus.corpus import Corpus, MixedCorpus, batches
from ..corpus.judged import JudgedDocument
from ..detection.mixed_batch import MixedBatch, rows_in
from ..detection.prior import LanguagePrior, estimate_prior
from ..resources import check_licence
from ..stages.stage import Fitting
from ..text.other_languages import tagging_model
from .fit import LanguageFit, check, fit_in_step
from .multilingual import MultilingualModel


def fit_languages(
    corpus: MixedCorpus,
    settings: Settings,
    previous: MultilingualModel | None = None,
    progress: Progress = SILENT,
    *,
    only: Collection[str] | None = None,
    keep_subjects: bool = False,
    corrected: Sequence[JudgedDocument] = (),
) -> MultilingualModel:
    """As `fit`, for a collection in any languages."""
    languages = choose_languages(corpus, settings, progress, previous.languages.main if previous else "")
    prior, texts = LanguagePrior.stored(languages), batches(one.document for one in corrected)
    codes = [code for batch in texts for code in MixedBatch(batch).languages(prior)]
    fits = [
        LanguageFit(
            Fitting(
                part,
                progress_in(code, languages, progress),
                keep_subjects,
                [corrected[row] for row in rows_in(code, codes)],
            ),
            settings.for_language(code, languages.modelled),
            previous.models.get(code) if previous else None,
        )
        for code, part in by_language(corpus, languages, progress).items()
    ]
    models = dict(zip(languages.modelled, fit_in_step(fits, only), strict=True))
    return MultilingualModel.of(settings, languages, models)


def choose_languages(
    corpus: MixedCorpus, settings: Settings, progress: Progress, main: str = ""
) -> Languages:
    """Fetches what each needs. `main` stays the main language for as long as it is modelled."""
    check(settings)
    named = settings.named_languages
    prior, census = estimate_prior(corpus.census, named)
    wanted = [code for code in prior.expected if census.get(code)] or list(prior.expected)[:1]
    unavailable: dict[str, str] = {}
    for code in wanted:
        try:
            _fetch(replace(settings, language=code), bool(named), progress)
        except AboutnessError as error:
            if named and len(unavailable) == len(wanted) - 1:
                raise
            unavailable[code] = str(error)
    modelled = sorted((code for code in wanted if code not in unavailable), key=lambda code: code != main)
    return Languages(tuple(modelled) or (ENGLISH,), commonest_first(census), prior.expected, unavailable)


def note_strays(languages: Languages, settings: Settings, progress: Progress) -> None:
    """For a job that has no summary to say which documents it passed over."""
    total = sum(languages.documents.values())
    for code, documents in languages.documents.items():
        if code not in languages.modelled:
            why = languages.why_unmodelled(code, settings.named_languages)
            remedy = languages.unavailable.get(code, "")
            progress.note(f"Passed over {documents:,} of {total:,} documents in {why}. {remedy}".strip())


def by_language(corpus: MixedCorpus, languages: Languages, progress: Progress) -> dict[str, Corpus]:
    """The documents of each modelled language."""
    prior = LanguagePrior.stored(languages)
    return {
        code: corpus.in_language(prior, code, progress_in(code, languages, progress))
        for code in languages.modelled
    }


def progress_in(code: str, languages: Languages, progress: Progress) -> Progress:
    return _InLanguage(progress, language_name(code)) if len(languages.modelled) > 1 else progress


def _fetch(settings: Settings, is_asked: bool, progress: Progress) -> None:
    check(settings)
    if settings.language != ENGLISH:
        if not is_asked:
            check_licence(settings.language)
        tagging_model(settings.language, progress)


@dataclass(frozen=True)
class _InLanguage(Progress):
    progress: Progress
    name: str

    def note(self, message: str) -> None:
        self.progress.note(f"{self.name}: {message}")

    def start(self, step: str, total: int | None = None) -> None:
        self.progress.start(f"{step}: {self.name}", total)

    def advance(self, amount: int = 1) -> None:
        self.progress.advance(amount)
