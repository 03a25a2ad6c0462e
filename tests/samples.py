"""Small news stories on six topics, put together from sentences written for these tests."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    """Each field lists its choices, separated by "|"."""

    themes: str
    terms: str
    actors: str
    sentences: str


TOPICS = {
    "finance": Topic(
        "interest rates|mortgage rates|exchange rates|government bonds|corporate bonds|consumer prices",
        "inflation|monetary policy|fiscal policy|the bond market|the stock market|the housing market"
        "|the trade deficit|the budget deficit|bank lending|the money supply|economic growth|wage growth",
        "the central bank|the finance ministry|the Treasury|the Bank of England|the banking regulator",
        "Traders expect {theme} to stay high until {term} settles"
        "|Economists blamed {term} for the swing in {theme}"
        "|Investors sold shares after {actor} warned about {term}"
        "|Lenders have tightened credit, and {theme} moved by {n} basis points"
        "|The currency weakened against the dollar as worries about {term} spread",
    ),
    "energy": Topic(
        "oil prices|gas prices|wind turbines|offshore wind farms|solar panels|nuclear reactors",
        "crude oil|natural gas|the power grid|wind power|solar power|nuclear power|renewable energy"
        "|battery storage|electricity demand|the gas pipeline|the oil pipeline|refinery output",
        "the grid operator|the energy ministry|OPEC|the state oil company|the energy regulator",
        "Engineers say {term} could supply {n} megawatts by the winter"
        "|Utilities are turning to {term} while {theme} remain uncertain"
        "|A cold spell strained {term} and pushed up fuel bills"
        "|Producers cut exports by {n} thousand barrels after {actor} reviewed {theme}"
        "|Carbon emissions fell where {term} replaced coal",
    ),
    "farming": Topic(
        "wheat exports|grain exports|coffee growers|dairy farmers|crop yields|farm subsidies",
        "the wheat harvest|the maize harvest|winter wheat|soil moisture|soil erosion|drought|irrigation"
        "|fertiliser|cattle feed|crop rotation|organic farming|grain storage",
        "the agriculture ministry|the farmers' union|the grain board|the Farm Bureau|a growers' cooperative",
        "Farmers planted {n} thousand hectares despite doubts about {term}"
        "|Late rain helped {term} but came too late for {theme}"
        "|Millers bought {n} thousand tonnes after {actor} reported on {term}"
        "|Agronomists link {theme} to {term} across the valley"
        "|Pests and frost damaged the fields, which makes {term} a worry for the season",
    ),
    "health": Topic(
        "clinical trials|flu vaccines|measles vaccines|cancer drugs|blood tests|hospital beds",
        "heart disease|kidney disease|lung cancer|breast cancer|blood pressure|the immune system|diabetes"
        "|intensive care|primary care|antibiotic resistance|gene therapy|public health",
        "the health ministry|the World Health Organization|a teaching hospital|the medical council",
        "Doctors followed {n} patients in a study of {term}"
        "|Nurses say that {theme} have changed how they think about {term}"
        "|Symptoms eased within weeks, according to research on {term} funded by {actor}"
        "|Side effects were mild, and physicians want more {theme}"
        "|Clinics now screen older patients as concern about {term} grows",
    ),
    "space": Topic(
        "rocket engines|weather satellites|spy satellites|space telescopes|black holes|lunar rovers",
        "the space station|the launch pad|the launch vehicle|the solar system|dark matter|the heat shield"
        "|low orbit|lunar orbit|the Mars mission|the lunar mission|cosmic radiation|mission control",
        "the space agency|NASA|the European Space Agency|the national observatory|the flight director",
        "Astronomers spent {n} nights gathering data on {term}"
        "|The spacecraft will test {theme} before astronauts turn to {term}"
        "|A faulty sensor delayed the countdown while {actor} studied {term}"
        "|Images from the probe tell scientists more about {theme} and {term}"
        "|The crew trained for {n} weeks to prepare for {term}",
    ),
    "sport": Topic(
        "football clubs|football fans|penalty kicks|transfer fees|knee injuries|season tickets",
        "the league title|the cup final|the World Cup|the home match|the away match|extra time"
        "|the transfer window|the youth academy|the training ground|the national team|the winning goal",
        "the head coach|the football association|FIFA|the team captain|the referees' panel",
        "The striker scored twice and then spoke about {term}"
        "|Supporters filled the stadium, with {n} thousand of them cheering for {term}"
        "|The goalkeeper will miss {term}, {actor} confirmed"
        "|Players and referees disagree about {theme} ahead of {term}"
        "|After {n} games without defeat the squad is thinking about {term}",
    ),
}

_TITLES = (
    "{theme} in focus as {place} weighs {term}|{actor} reviews {theme}|New report on {theme} and {term}"
    "|{place} debates {theme}|What {term} means for {theme}|Doubts grow over {theme} in {place}"
)
_OPENINGS = (
    "{actor} said on {day} that {theme} will shape {term} in {place} this year"
    "|{theme} drew fresh attention in {place} on {day}, when {actor} published figures on {term}"
    "|A report from {actor} links {theme} to {term} in {place}"
    "|{theme} are changing faster than {actor} expected, officials in {place} said on {day}"
)
_GENERAL = (
    "Critics in {place} argue that {term} has been neglected for {n} months"
    "|A spokesman for {actor} declined to comment on {theme}"
    "|Few people doubt that {theme} matter more than {term}"
    "|{actor} will return to {term} at a meeting on {day}"
    "|Last year {theme} received far less attention than {term}"
    "|It is too early to say how {term} will affect {theme}"
)
_PLACES = "Brazil|Canada|Japan|Kenya|Norway|India|Spain|Australia|New Zealand|South Africa"
_DAYS = "Monday|Tuesday|Wednesday|Thursday|Friday"


def news(count=300):
    """The same documents on every call, with `id`, `title`, `text` and `labels`. Topics take turns."""
    labels = list(TOPICS)
    return [_story(number, labels[number % len(labels)]) for number in range(count)]


def _story(number, label):
    topic, chance = TOPICS[label], random.Random(number)

    def some(choices, count=1):
        return chance.sample(choices.split("|"), count)

    # A story keeps to one theme and a few terms, so that they repeat as they do in real text.
    (theme,), (actor,), (place,) = some(topic.themes), some(topic.actors), some(_PLACES)
    terms = some(topic.terms, 3)

    def fill(pattern):
        slots = {"term": chance.choice(terms), "day": some(_DAYS)[0], "n": chance.randint(3, 90)}
        text = pattern.format(theme=theme, actor=actor, place=place, **slots)
        return text[0].upper() + text[1:]

    body = some(topic.sentences, chance.randint(2, 4)) + some(_GENERAL, chance.randint(1, 2))
    chance.shuffle(body)
    text = " ".join(fill(sentence) + "." for sentence in some(_OPENINGS) + body)
    return {"id": f"news-{number}", "title": fill(some(_TITLES)[0]), "text": text, "labels": [label]}
