"""Messages to a bank's help desk."""

from itertools import product

from aboutness.mappings.document import Document

ASKING = "Hello, {}.|{}. Can you help?|Please help: {}.|{}. What should I do?|Since Monday {}.".split("|")
REQUESTS = {
    "virtual card": "I want a virtual card|my virtual card is not shown|where is my virtual card",
    "lost card": "I must report a lost card|my lost card has to be frozen|I need a lost card replaced",
    "card delivery": "my card delivery is late|I am waiting for the card delivery|track my card delivery",
    "card": "I have a card, but is it the card that I need|is a card free|can I get a card",
    "transfer": "my transfer is slow|the transfer has not arrived|I sent a transfer to my sister",
    "password": "I forgot my password|my password is rejected|I want to change my password",
    "insurance": "my insurance is due|I want to claim on the insurance|send me an insurance quote",
    "pension": "my pension is late|I want to draw the pension|how large is my pension",
    "cheque": "my cheque has bounced|I want to pay in a cheque|the cheque has not cleared",
    "mortgage": "my mortgage is too dear|I want to repay the mortgage|send me a mortgage statement",
}


def messages(topics=tuple(REQUESTS)):
    """The topic of each message about these, and the messages."""
    pairs = [
        (topic, frame.format(request))
        for topic in topics
        for request, frame in product(REQUESTS[topic].split("|"), ASKING * 4)
    ]
    documents = [Document(str(number), "", (text,)) for number, (_, text) in enumerate(pairs)]
    return [topic for topic, _ in pairs], documents
