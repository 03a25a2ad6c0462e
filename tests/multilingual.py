"""Made-up notes on three subjects, in English, German and French."""

import random

THINGS = {
    "games": {
        "en": ("the chess game", "the card game", "the puzzle", "the board game"),
        "de": ("das Schachspiel", "das Kartenspiel", "das Rätsel", "das Brettspiel"),
        "fr": ("le jeu d'échecs", "le jeu de cartes", "le casse-tête", "le jeu de plateau"),
    },
    "sound": {
        "en": ("the music player", "the synthesizer", "the microphone", "the loudspeaker"),
        "de": ("der Musikspieler", "der Synthesizer", "das Mikrofon", "der Lautsprecher"),
        "fr": ("le lecteur de musique", "le synthétiseur", "le microphone", "le haut-parleur"),
    },
    "mail": {
        "en": ("the mailbox", "the spam filter", "the mail server", "the address book"),
        "de": ("das Postfach", "der Spamfilter", "der Mailserver", "das Adressbuch"),
        "fr": (
            "la boîte aux lettres",
            "le filtre antispam",
            "le serveur de courrier",
            "le carnet d'adresses",
        ),
    },
}
SENTENCES = {
    "en": "With this you can see how {} works, and why {} is not the same as {}.",
    "de": "Hier kann man sehen, wie {} funktioniert und warum {} nicht so ist wie {}.",
    "fr": "Ici on peut voir comment {} fonctionne, et pourquoi {} n'est pas comme {}.",
}
HUNGARIAN = "A hőszivattyú kevesebb energiát fogyaszt, mint a régi kazán, és a ház is melegebb marad télen."
ITALIAN = (
    "La pompa di calore consuma meno energia della vecchia caldaia, e la casa resta più calda d'inverno."
)


def notes(code, count, first=0):
    """Sources with an `id`, a `text`, its `subject`, and its language as `spoken`."""

    def note(number):
        subject = list(THINGS)[number % len(THINGS)]
        text = SENTENCES[code].format(*random.Random(number).sample(THINGS[subject][code], 3))
        return {"id": f"{code}-{number}", "text": text, "subject": subject, "spoken": code}

    return list(map(note, range(first, first + count)))
