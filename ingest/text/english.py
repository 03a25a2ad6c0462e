"""English: its word classes, plurals, and British and American spelling."""

import re

from .english_roles import ROLES
from .frequency import zipf_frequencies
from .language import Language, words

_FUNCTION_WORDS = words("""
    a about above across after again against ago al albeit all almost along already also although always am
    amid among amongst an and another any anybody anyone anything anyway anywhere are around as at be because
    been before behind being below beneath beside besides between beyond both but by can cannot certain cf
    could despite did do does doing done during e.g e.g. each eg either else enough especially et etc even
    ever every everybody everyone everything everywhere except few fewer for from further furthermore had has
    have having he hence her here hers herself him himself his how however i i.e i.e. ie if in indeed instead
    into is it its itself just later latter less many may maybe me might more moreover most much must my
    myself namely neither never nevertheless no nobody none nor not nothing now often on once ones only onto
    or other others otherwise our ours ourselves over own per perhaps please quite rather really said same
    says several shall she should since so some somebody someone something sometimes somewhere still such than
    that the their theirs them themselves then there thereby therefore these they this those though through
    throughout thus till to too toward towards under unless unlike until upon us various versus very via vs
    was we were what whatever when whenever where whereas whereby wherever whether which while who whoever
    whom whose why will with within without would yes yet you your yours yourself
    yesterday today tomorrow tonight
    mr mrs ms dr prof nan nil n/a dear hello hi thanks regards cheers
    p.s. ps re fw fwd ok okay oh yeah btw imho imo fyi
""")

_AUXILIARIES = words("""
    am are aren't be been can can't cannot could did didn't do does doesn't don't had has have is isn't may
    might must said says shall should was wasn't were will won't would 's
""")

_WEAK_MODIFIERS = words("""
    actual additional appropriate bad basic best better big considerable corresponding current different
    earlier effective efficient entire excellent existing first following former full general given good great
    important interesting large last late latest little main major new next nice novel numerous old overall
    particular past possible potential present previous promising proposed recent related relevant resulting
    second significant similar simple small so-called specific substantial suitable third total traditional
    typical unique useful usual whole fourth fifth prior
""")

# Nouns for talking about a text, about time and amounts, or about anything at all.
_VAGUE_NOUNS = words("""
    abstract answer appendix article author chapter comment conclusion detail discussion example fig figure
    finding introduction note overview page paper post posting question reply report result section study
    co corp inc ltd plc null
    summary table advice suggestion warning faq info list message thread opinion text word
    afternoon century date day decade evening half hour march minute moment month morning night period quarter
    second time week weekend year
    amount billion bit couple dozen hundred lot million number part percent rest thousand total
    ability addition advance advantage application approach area aspect basis case chance company course end
    fact firm folk guy help idea information issue kind matter method name need official order people person
    place point possibility problem purpose reason role sense situation solution sort stuff technique term
    thing type use variety way work
""")

_NUMBER_WORDS = words("""
    one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty
    seventy eighty ninety hundred thousand million billion trillion thirds fourths fifths
""")

_MONTHS = words("""
    january february april june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec
""")
_DAYS = words("monday tuesday wednesday thursday friday saturday sunday")

_IDENTIFIERS = words("""
    account booking case claim code confirmation id invoice no number order pin pnr po policy ref reference
    reservation ticket tracking transaction voucher
""")

_INSTITUTIONS = words("""
    act administration agency association authority board co commission committee council department inc
    institute ltd ministry office organization service society
""")

_EPONYMS = words("""
    algorithm conjecture constant disease equation formula inequality law lemma lymphoma method palsy paradox
    principle rule sarcoma syndrome theorem
""")

_ACRONYMS = words("AIDS DOS IT LED MARS SARS SAT US WHO")

_IRREGULAR_PAIRS = """
    aliases:alias analyses:analysis appendices:appendix atlases:atlas automata:automaton axes:axis
    bacteria:bacterium biases:bias calves:calf children:child corpora:corpus crises:crisis
    criteria:criterion curricula:curriculum diagnoses:diagnosis feet:foot formulae:formula fungi:fungus
    geese:goose hypotheses:hypothesis indices:index knives:knife larvae:larva lenses:lens lives:life
    loci:locus matrices:matrix maxima:maximum men:man mice:mouse minima:minimum nuclei:nucleus
    phenomena:phenomenon prostheses:prosthesis radii:radius schemata:schema shelves:shelf spectra:spectrum
    stimuli:stimulus syntheses:synthesis teeth:tooth theses:thesis thieves:thief vertices:vertex wives:wife
    wolves:wolf women:woman
    ageing:aging aluminium:aluminum cheque:check grey:gray jewellery:jewelry judgement:judgment
    mould:mold plough:plow programme:program tyre:tire
"""
_IRREGULAR: dict[str, str] = dict(re.findall(r"(\w+):(\w+)", _IRREGULAR_PAIRS))

# Without the s, each is another word.
_NOT_PLURAL = words("""
    acoustics arms bias customs dynamics earnings economics electronics ethics futures gas genetics glasses
    goods graphics lens linguistics logistics mars mathematics means mechanics news odds optics physics
    politics robotics savings securities semantics series species
""")

_FAMILIAR_ZIPF = 3
_RARER_PLURAL = 0.7

_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=...[iy])s(?=(?:e|ed|er|ing|able|ation|ational)$)", "z"),
        (r"(?<=..)our", "or"),
        (r"(?<=..[tb])(?<!timb)re(?=d?$)", "er"),
        (r"(?<=[a-z]{3}[ae])ll(?=(?:ed|er|ing|or)$)", "l"),
        (r"[ao]e(?=.{3})", "e"),
        (r"(?<=...en)ce$", "se"),
        (r"(?<=...og)ue$", ""),
        (r"sulph", "sulf"),
    )
]
_MAY_BE_BRITISH = re.compile(r"[iy]s[aei]|our|[tb]red?$|[ae]ll[eio]|[ao]e|ence$|ogue$|sulph")
_SHORTEST_PLURAL = 3
# By how many Zipf units such a form may be rarer, and still count.
_RARER_SINGULAR, _RARER_AMERICAN = 1.5, 0.6
_VERB_GRADES = "NnvV"  # From surely no verb to surely one.
_GRADE_OF_EVEN_USE = 3.6  # Where the past tense is as common as the word.


def _fold(word: str) -> str:
    if word.endswith("s") and word not in _IRREGULAR:
        word = _singular(word)
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    return _american(word) if _MAY_BE_BRITISH.search(word) else word


def _singular(word: str) -> str:
    """General frequencies settle what rules cannot: buses and cases, movies and bodies, Texas."""
    if len(word) < _SHORTEST_PLURAL or word in _NOT_PLURAL or word.endswith("ss"):
        return word
    zipf = zipf_frequencies("en").get
    singular = word[:-1]
    if word.endswith(("us", "is")):  # Menus and taxis, but not virus and basis.
        return (
            singular
            if len(word) > _SHORTEST_PLURAL and zipf(singular, 0) > max(zipf(word, 0), _FAMILIAR_ZIPF)
            else word
        )
    short = word[:-2]
    is_doubtful = zipf(singular, 0) <= max(min(zipf(short, 0), zipf(word, 0)) - 1, 0)
    stem = word.removesuffix("ies")
    if stem != word and len(stem) > 1 and zipf(stem + "y", 0) >= zipf(singular, 0):
        singular = stem + "y"
    elif is_doubtful and short.endswith(("ss", "us", "as", "x", "z", "ch", "sh", "o")) and word[-2] == "e":
        singular = short
    return singular if zipf(singular, 0) >= zipf(word, 0) - _RARER_SINGULAR else word


def _american(word: str) -> str:
    """A rule holds only where it gives a spelling that is about as common: colour, but not flour."""
    zipf = zipf_frequencies("en").get
    for british, ending in _BRITISH:
        american = british.sub(ending, word)
        unheard_of = 1 if ending == "z" else 0
        if american != word and zipf(american, unheard_of) >= zipf(word, 1) - _RARER_AMERICAN:
            word = american
    return word


def _word_class_hint(word: str) -> str:
    """Verbs have a past tense, and adjectives an adverb."""
    zipf = zipf_frequencies("en").get
    if not (own := zipf(word, 0)):
        return "?"
    past = zipf(word.removesuffix("e") + "ed", 0)
    if word[-1] in "bdglmnprty":
        past = max(past, zipf(word[:-1] + "ied" if word[-1] == "y" else word + word[-1] + "ed", 0))
    grade = max(0, min(len(_VERB_GRADES) - 1, int(2 * (past - own) + _GRADE_OF_EVEN_USE))) if past else 0
    return _VERB_GRADES[grade] + "a" * (zipf(word + "ly", 0) > 2)


def _is_countable(word: str) -> bool:
    zipf = zipf_frequencies("en").get
    if zipf(word + "s", 0) < zipf(word, 0) - _RARER_PLURAL:
        return False
    gerund = max(zipf(word + "ing", 0), zipf(word[:-1] + "ing", 0), zipf(word + word[-1] + "ing", 0))
    return gerund < _FAMILIAR_ZIPF - 1


def _is_gradable(word: str) -> bool:
    """Such an adjective has a superlative or a common adverb."""
    zipf = zipf_frequencies("en").get
    return word in zipf_frequencies("en") and (
        zipf(word + "ly", 0) >= _FAMILIAR_ZIPF
        or zipf(word.removesuffix("e") + "est", 0) >= _FAMILIAR_ZIPF - 1
    )


ENGLISH = Language(
    code="en",
    function_words=_FUNCTION_WORDS | _DAYS,
    fold=_fold,
    word_class_hint=_word_class_hint,
    auxiliaries=_AUXILIARIES,
    links=words("of 's"),
    singular_articles=words("a an another each every"),
    pointers=words("last next past this"),
    eponyms=_EPONYMS,
    institutions=_INSTITUTIONS,
    number_words=_NUMBER_WORDS | _MONTHS,
    calendar=_DAYS | _MONTHS | {"may"},
    legal_forms=words("co corp inc ltd plc"),
    name_particles=words("al bin da de del della den der di du el ibn la las le los van von"),
    verb_particles=words("down in off on out up"),
    homographs=words("can even just may might must own still will"),
    determiners=words("a an my our the their your"),
    first_person=words("i i'd i'm i've me my"),
    identifiers=_IDENTIFIERS,
    roles=ROLES,
    is_countable=_is_countable,
    is_gradable=_is_gradable,
    vague_words=_VAGUE_NOUNS | _WEAK_MODIFIERS,
    weak_modifiers=_WEAK_MODIFIERS,
    acronyms=_ACRONYMS,
    verbal_endings=("ing", "ed"),
)
