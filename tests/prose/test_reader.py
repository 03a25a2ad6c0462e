"""Each format is read as its author meant it, and prose that only looks like one loses no word."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aboutness.ingest.extract import extract
from aboutness.ingest.text.frequency import zipf_frequencies
from aboutness.prose.edits import STOP, OffsetMap
from aboutness.prose.reader import clean, clean_all, readable

seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def left_of(text):
    return " ".join(clean(text, zipf_frequencies("en")).replace(STOP, " ").split())


def words(text):
    return re.findall(r"[^\W\d_]+", text)


PROSE = [
    "We assume that a<b holds. The sorting algorithm then uses a binary heap.",
    "If i<p and p>q then the heap is full, and if x <a then it is not.",
    "Stock is <low and the price >20 pounds",
    "Our page has a <p> element and then a <script> tag that never loads. We want a refund.",
    "<script> tags never load, although I close them with </script> as usual.",
    "Put <style> at the top, write your rules, and end with </style> after them.",
    "I added <script>track()</script> to my page, and the <br> tag broke.",
    "A comment opens with <!-- and the parser then waits for ever.",
    "Shares of <BDEP> and <BBCZ.Z> rose.",
    "Neither <img src=x> nor <b>bold</b> is escaped.",
    "<img src=x> & <b>bold</b> are not escaped.",
    "Map<Key, List<Values>> will not compile.",
    "The law has three parts.\n\nIn article 17 the regulation grants data erasure.\n\nFines may follow.",
    "Agenda\n--\nThe roof needs repair before winter.\nThe boiler too.",
    "Changes\n--\nfaster start\nsmaller files",
    "From: London\nTo: Paris\nDate: the first Monday\n\nThe train is full.",
    "As Orwell wrote:\n> Never use a long word where a short one will do.\nWe agree.",
    "The auditor wrote:\n> The ledger is incomplete.\n>> So is the index.\nWe agree.",
    "It stops at boot. Windows writes:\n> The disk is not ready.\nWhat now?",
    "Git writes:\n> Your branch is behind.\nWhat now?",
    "Testing for <HIV> and <AIDS> is paid for by <IBM>.",
    "Please RT-PCR the samples.",
    "Orwell wrote:\n\n> Never use a long word.\n\nWe agree.",
    "From: the start we saw it\nDate: unknown\nSubject: none",
    "The minister wrote:\nthat the bridge is safe.",
    "[Agent]: Hello\n\n[Customer]: Refund\n\nSee **below**.",
    "Heat pumps\n~~~~~~~~~~\n\nThey hum **loudly**.\n\nFans\n~~~~~~~~~~\n\nThey whirr.",
    "## Notes\n\n```\nThe fence above is never closed, so this stays.",
    "## Notes\n\n    An indented paragraph about heat pumps.",
    "The value table[row](column) is **wrong** [sic], and [user_id] is empty.",
    "It costs $5 for the small pump and $6 for the large one.",
    r"Open C:\Users\{name}\Documents first.",
    "We fixed bug #39; the guitar amp; and pre- and post-war man- or horse-drawn carts.",
    "RT PCR finds the virus. X.25 Networks are slow. Back Home is a film. Previous Work follows.",
    "Next/Previous buttons fail when I click on Prev",
    "B.1.1.7 spreads quickly.",
    "Book this trip.\n\nFrom: London\nDate: 4 May\nTo: Paris\nSubject: Sales\n\nI need a window seat.",
    "In John 3:16 the apostle wrote:\n\n> For God so loved the world\n\nThis verse is famous.",
    "# Incident\n\nAlice wrote:\n> The database is full.\n\nWe raised the limit.",
    "Shopping\n-- \nHeat Pump\nSolar Panel",
    "A ticket came.\n--\nPrinter offline on floor 3\nCall +44 20 7946 0958",
    r"HKLM\Software\Installer\Products{ABC} is missing, and \home\ann costs 5$ more",
    '[URGENT_ISSUE][BILLING] card declined [payment_failed] [Customer product="Heat pump"]',
    "[Status]: N/A\n\n[Product]: Node.js\n\n**Details** follow",
    "Use `this`.\n\n    The customer said: price = too high; wants refund (urgent)",
    "Log:\n```\nERROR: Connection refused (database timeout)\n```\nPlease help",
    "Trace\ncom.acme.billing.InvoiceService.PaymentDeclinedException\n" + "heat,pump,leaks," * 4,
    "The typo is on Page 3\nFix it\nThe typo is on Page 4\nMend it",
    "IV Drugs help. World War II. Then peace came, says Am J Prev Med 2020.",
    "The pump -\nvalve and all - leaks",
    "Invoice for pump repair\fInvoice for pump repair\fInvoice for pump repair",
]


@pytest.mark.parametrize("text", PROSE)
def test_prose_that_looks_like_markup_keeps_every_word(text):
    assert words(left_of(text)) == words(readable(text)) == words(text)


BAR = '<div class="navheader"><a href="a">Prev</a> <b>Triggers</b> <a href="b">Rules</a></div>'
HEADERS = "From: Ann Lee <ann@example.org>\nSent: Monday 9:14\nTo: Bob\nSubject: Pump\n"
HEADERS_IN_HTML = HEADERS.replace("<", "&lt;").replace("\n", "<br>\r\n").replace("Sent:", "<b>Sent:</b>")
READINGS = {
    "html": [
        ("<nav>Log in</nav><p>Tidal&nbsp;power</p>", "Tidal power"),
        ("<p>so<b>lar</b></p><script>var a = '<p>';</script><!-- hidden -->", "solar"),
        ("<p>kept</p><style>p { color: red }", "kept"),
        ("<p>If a<b holds, the heap is full.</p><p>Done</p>", "If a<b holds, the heap is full. Done"),
        ("<p>A <script> tag fails.</p><script>go()</script>", "A <script> tag fails."),
        ("<p>If a<b c=d holds and the level>5</p>", "If a<b c=d holds and the level>5"),
        (
            '<div><script src="a.js"></div> The script never loads on my page. <script>go()</script>',
            "The script never loads on my page.",
        ),
        (
            "<button>How do I reset my password?</button><p>So</p><button>Buy</button>",
            "How do I reset my password? So",
        ),
        ('<header role="banner"><h1>Tidal power</h1></header><p>Body</p>', "Tidal power Body"),
        (
            "<aside>Heat pumps halve emissions</aside><textarea>Late</textarea>",
            "Heat pumps halve emissions Late",
        ),
        (
            "<p>RFC</p><pre>The protocol (HTTP) is in use since 1990, as HTTP 0.9 was</pre>",
            "RFC The protocol (HTTP) is in use since 1990, as HTTP 0.9 was",
        ),
        (
            '<div>FYI</div><blockquote type="cite">The pump in the cellar has leaked since May</blockquote>',
            "FYI The pump in the cellar has leaked since May",
        ),
        ("<p>Use List<String> here</p>", "Use List<String> here"),
        ("<div><nav>Menu<p>never closed</p></div>", "Menu never closed"),
        ('<p>One</p><iframe src="a"/><title>Two <b>three</b>', "One Two three"),
        ("first <br> second<p>third", "first second third"),
        (f"{BAR}<p>Body</p>", "Body"),
        ('<div class="nav-content"><p><a href="a">Wind</a>, <a href="b">sun</a></p></div>', "Wind, sun"),
        ('<p>Body</p><a href="a">Next</a>', "Body"),
        ('<p>Body</p><aside class="note">Back up</aside><aside>Buy</aside>', "Body Back up"),
        (
            "<h1>Mail</h1><pre>the pump has been leaking for a week</pre>",
            "Mail the pump has been leaking for a week",
        ),
        ("<p>Run</p><pre>SELECT * FROM t;</pre>", "Run"),
        ('<div>Fixed</div><blockquote type="cite">Broken</blockquote>', "Fixed"),
        ('Acme &lt;A HREF="http://a.org/b c=d"&gt;grows&lt;/A&gt;', "Acme grows"),
        ('<p>Cut short</p><a href="http://exam', "Cut short"),
        ("<jats:p>An <jats:italic>abstract</jats:italic></jats:p>", "An abstract"),
    ],
    "markdown": [
        ("---\ntitle: Wind\nlayout: post\n---\nFarms grow.", "Wind Farms grow."),
        ("---\nlayout: post\nnote: the pump broke\n---\nSee.", "the pump broke See."),
        (
            "Send this mail:\n```\nFrom: a@b.org\nTo: c@d.org\n```\n\n> Restart workers.",
            "Send this mail: Restart workers.",
        ),
        ("Read [the guide][set-up] {#first-steps}", "Read the guide"),
        ("> [!WARNING]\n> Restart queue\n> workers.", "Restart queue workers."),
        ("[revoke the *token*](/docs/passport#revoking 'Title') now", "revoke the token now"),
        ("Café [menü][1] été\n\n[1]: ./carte.md", "Café menü été"),
        ("[![a badge](a.svg)](/ci) [](/empty) passes", "a badge passes"),
        ('See [the guide]({{< ref "setup.md" >}}).', "See the guide."),
        ("## Set up {#set-up}\nrun\n```\nimport os\n```\nit", "Set up run it"),
        ("Use `<script>` and **bold** <b>text</b>, 2*3*4", "Use <script> and bold text, 2*3*4"),
        (
            "Error:\n```\nthe disk is full and cannot be written\n```",
            "Error: the disk is full and cannot be written",
        ),
        ("```\nNullPointerException\n```", "NullPointerException"),
        (
            "!!! note\n\n    Read [the guide](/guide).\n\n## Then\n\n    x = f(1);",
            "!!! note Read the guide. Then",
        ),
        ("See :ref:`the guide <setup-page>` and `this <a.html>`_.", "See the guide and this."),
    ],
    "mail": [
        ("Fixed.\n\nOn Tue, 3 Jan 2023, Ann wrote:\n\n> Broken", "Fixed."),
        (
            "From: ann@example.org\nTo: help\nProduct: Heat pump\nProblem: noise",
            "Product: Heat pump Problem: noise",
        ),
        ("Ann wrote:\n> quoted\n>> older\nreply\n-- \nAnn Smith\nAcme", "reply"),
        ("Fixed.\n\nOn Mon, 4 May 2026 at 09:14, Ann Lee <\nann@example.org> wrote:\n\n> Broken", "Fixed."),
        ("Gut.\r\n\r\nAm 04.05.26 um 09:14 schrieb Ann:\r\n> Kaputt\r\n", "Gut."),
        ("In article <1@a.org> ann@a.org writes:\n> one\nyes\n: two\nno", "yes no"),
        (
            f"I got this mail.\n\n{HEADERS.replace('Sent', 'Date')}\nIs it from you?",
            "I got this mail. Pump Is it from you?",
        ),
        ("From: a@b.org\nReply-To: c\nFollow-up: replace the gutter", "Follow-up: replace the gutter"),
        ("Re: AW: WG:Fwd: Die WG: zwei Zimmer", "Die WG: zwei Zimmer"),
        ("mine\n-----Original Message-----\ntheirs", "mine"),
        ("Hi\n-----Original Message-----\n> Is it on?\nYes, it hums.\n> Why?\nAir.", "Hi Yes, it hums. Air."),
        (f"Hi\n-----Original Message-----\n{HEADERS}\n> Is it on?\nYes, it hums.", "Hi Pump Yes, it hums."),
        (f"My answers are below.\n\n{HEADERS}\nOn?\nYes.", "My answers are below. Pump On? Yes."),
        (f"It works again.\n\n{HEADERS}\nIt leaks.", "It works again."),
        (f"It works again.\n{HEADERS}It leaks.".replace("\n", "\r\n\r\n"), "It works again."),
        (f"<p>It works again.</p><div><p>{HEADERS_IN_HTML}</p></div><p>It leaks.</p>", "It works again."),
        (f"<p>Please look at this:</p><p>{HEADERS_IN_HTML}</p><p>Leak</p>", "Please look at this: Pump Leak"),
        ("<p>Trains</p><p>From: Rome<br>To: Bern<br>Date: May</p>", "Trains From: Rome To: Bern Date: May"),
        (
            f"Look at this.\n\n----- Forwarded message -----\n{HEADERS}\nIt leaks.",
            "Look at this. Pump It leaks.",
        ),
        (
            f"FYI\n\n{HEADERS}\nThe pump in the cellar has leaked since May.",
            "FYI Pump The pump in the cellar has leaked since May.",
        ),
        (
            f"MIME-Version: 1.0\n{HEADERS}Received: by a\n\tfor b\nX-Mailer: Mutt\n\nIt leaks.",
            "Pump It leaks.",
        ),
        ("It leaks.\n--\nAnn Lee\nann@example.org", "It leaks."),
    ],
    "remains": [
        ("[vc_row][vc_column]Bread [gallery columns=4]", "Bread"),
        ("<!-- wp:paragraph -->Bread<!-- /wp:paragraph -->", "Bread"),
        ('[vc_row][vc_text]Bread[/vc_text] [gallery ids="1,2"] [b]rye[/b] [sic]', "Bread rye [sic]"),
        ("{% include note.html %}Bread", "Bread"),
        (
            r"We map \emph{dark matter}~\cite[p. 3]{lee99} with {\em weak} lensing",
            "We map dark matter with weak lensing",
        ),
        (
            r"$k$-means, $\alpha$-helix, Schr\"{o}dinger, $O(n \log n)$ 5\%",
            "k-means, α-helix, Schrödinger, 5%",
        ),
        (r"\href{http://a.org}{Our code} costs $5 or less and $6", "Our code costs $5 or less and $6"),
        ("RT: No service", ": No service"),
        ('[wpforms id=12] [vc_heading text="Rye bread"] [user_id]', "Rye bread [user_id]"),
        (r"Let $x\in X$ hold", "Let hold"),
        (r"where \(a \leq b\) holds", "where holds"),
        (r"It is $4 and \emph{cheap} $k$ in C:\temp\new", r"It is $4 and cheap k in C:\temp\new"),
        (r"the \alpha decay", "the α decay"),
        (r"\emph{Costs} are $ 5 (basic), $ 9 (full)", "Costs are $ 5 (basic), $ 9 (full)"),
        ("Smith amp; Wesson #x27;s &#8217s bug #12;", "Smith& Wesson's ’s bug #12;"),
        ("IV. Results\nII.3 Pumps, as in Section IV.B", "Results Pumps, as in Section"),
        ("PREV UP HOME NEXT\nPumps\nPrevious page | Next page", "Pumps"),
        ("Prev Up Home Next pumps hum\nindex | next | previous |", "pumps hum |"),
        ("RT @ferry: No service", "@ferry: No service"),
        ("China #39;s  quot;bank quot; AT amp;T &amp;quot;x&quot", 'China\'s "bank" AT&T "x"'),
        ("F.12. dblink\nSee Section A.2 too", ". dblink See Section too"),
        ("Prev Up Home Next\nTriggers\n« Previous | Next »", "Triggers « »"),
        ("see https://example.org/a?b=c now, 见https://a.cn/b了解", "see now, 见 了解"),
        ("Call <REDACTED> at <ADDRESS> or <URL>, of <COMPANY>", "Call at or , of"),
        ("Our shop\n[woocommerce_cart]\nis open", "Our shop is open"),
        ("A [[Heat pump (device)|heat pump]] hums", "A heat pump hums"),
        ("Lost dog in Leeds. Please RT!", "Lost dog in Leeds. !"),
        ("\x1b[32mgreen\x1b[0m opti\u00admal caf&eacute; <NAME> <PERSON_1>", "green optimal café"),
    ],
    "words": [
        ("eﬃcient ﬁ nance, oﬀ the coast", "efficient finance, off the coast"),
        *((f"ferti{mark}liser", "fertiliser") for mark in ("-\n", "- ", "-\r\n  ", "\u2010\n", "\u00ad\n")),
        *(
            (f"ferti{mark}liser", "fertiliser")
            for mark in ("\u00ad ", "¬\n", "\u2013\n", "\ufffe", "-\n\n\f", "\u2011\n")
        ),
        (
            "FERTI-\nLISER, real-\ntime, Anglo-\nSaxon, COVID-\n19",
            "FERTILISER, real-time, Anglo-Saxon, COVID-19",
        ),
        *((f"ferti{mark}\nliser", "fertiliser") for mark in (" -", "\u2012", "\u2e17", "\uff0d")),
        ("pre-\nand post-war", "pre- and post-war"),
        ("zorbo- flex and zorboflex, zor-\nbix and zor-bix", "zorboflex and zorboflex, zor-bix and zor-bix"),
    ],
    "pages": [
        ("".join(f"Acme report\n{w}\nPage {n} of 3\n\f" for n, w in enumerate(["a", "b", "c"], 1)), "a b c"),
        ("".join(f"{w}\nAcme Ltd\nPage {n} of 2\n" for n, w in enumerate(["one", "two"], 1)), "one two"),
        *(
            ("".join(f"{w}\n{footer.format(n)}\n" for n, w in enumerate("abc", 1)), "a b c")
            for footer in ("Page {} of 3 | Acme", "Acme\npage {}/3", "Acme, Seite {} von 3", "Acme\n- {} -")
        ),
        ("a\nAcme\niv\fb\nAcme\nv\fc\nAcme\nvi", "a b c"),
        ("Start\fPumps 2\nferti-\n\fPumps 3\nliser\fEnd", "Start fertiliser End"),
    ],
}


@pytest.mark.parametrize(
    ("text", "left"),
    [pytest.param(*case, id=f"{kind}-{n}") for kind in READINGS for n, case in enumerate(READINGS[kind])],
)
def test_cleaning_leaves_the_authors_words(text, left):
    assert left_of(text) == left


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Stock is <low and the price >20 pounds", "Stock is <low and the price >20 pounds"),
        ("<p>Stock is <low and the price >20 pounds</p>", "Stock is <low and the price >20 pounds"),
        (f"{BAR}<p>Run\nit</p><pre>ls -l</pre>", "Run it\n\nls -l"),
        ("## Set up\n\nSee [the guide](/a) and `ls`.", "Set up\n\nSee the guide and ls."),
        (
            "ann@a.org wrote:\n> Broken\nFixed: http://a.org",
            "ann@a.org wrote:\n> Broken\nFixed: http://a.org",
        ),
    ],
)
def test_display_keeps_code_addresses_and_quotations(text, shown):
    assert readable(text) == shown


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("The coﬀee ﬁlter tore. A coﬀee ﬁlter is cheap.", "coffee filter", "ﬁlter"),
        (r"We map \emph{dark matter} with \textit{weak lensing}.", "weak lensing", "lensing"),
        ("RT @coachpat: Our goalkeeper has a knee injury", "knee injury", "RT"),
        ("Fans call it a quot knee injury quot again, nbsp and nbsp worse.", "knee injury", "quot"),
        ("Fans call it a  quot;knee injury quot; again.", "knee injury", "quot"),
        (
            "To end a session, [restart the queue worker](/docs/passport#revoking).",
            "queue worker",
            "passport",
        ),
    ],
)
def test_markup_is_no_keyphrase(text, wanted, unwanted):
    [phrases] = extract([text])
    assert wanted in phrases and unwanted not in phrases


WORDS = "the a b i p and pump heap leaks holds script style title refund In article From wrote".split()
STRAY = [
    *"<>[](){}*_`#|~\\$&;=\"'",
    "<p>",
    "<script>",
    "<style>",
    "<b",
    "<!--",
    "</",
    "--",
    "```",
    "\n",
    "\n\n",
]
STRAY += ["\n> ", "\n--\n", "\n# ", "\n    ", ". ", ", ", "**", "<title>", "<nav>", "<textarea>", "]("]


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([""] * 30 + STRAY)), max_size=30), st.data()
)
def test_prose_with_stray_markup_characters_keeps_all_its_words(pairs, data):
    """Each word is numbered, so that no tag's name can stand in for it."""
    numbered = [f"{word}{n}" for n, (word, _) in enumerate(pairs)]
    gaps = st.sampled_from([" {} ", "{} ", " {}"])
    text = "".join(
        word + data.draw(gaps).format(mark) for word, (_, mark) in zip(numbered, pairs, strict=True)
    )
    text = re.sub(r"<(/?\w+\d ?)>", r"< \1>", text)  # By chance, a whole tag.
    for read in (left_of(text), readable(text)):
        assert re.findall(r"\d+", read) == re.findall(r"\d+", text)


SAMPLES = [*PROSE, *(text for cases in READINGS.values() for text, _ in cases)]
FRAGMENTS = sorted({piece for text in SAMPLES for piece in re.findall(r"\s*\S+", text)})
any_text = st.lists(
    st.sampled_from(FRAGMENTS) | st.sampled_from([*STRAY, "\0", "\ud800", "😀", "\r"]) | st.text(max_size=4),
    max_size=20,
).map("".join)


@seeded
@given(any_text)
def test_each_cleaned_character_knows_its_origin(text):
    offsets = OffsetMap()
    cleaned = clean(text, {}, offsets)
    assert cleaned == clean(text) and "\0" not in cleaned
    origins = [offsets.origin(at, at + 1) for at in range(len(cleaned))]
    assert origins == sorted(origins)
    for character, (start, end) in zip(cleaned, origins, strict=True):
        assert 0 <= start < end <= len(text)
        source = text[start:end]
        assert character == source or not character.isalnum() or not (source.isascii() and source.isalnum())


@seeded
@given(st.lists(any_text | st.sampled_from(SAMPLES), max_size=6))
def test_a_batch_is_read_as_its_texts_are(texts):
    assert clean_all(texts) == [clean(text) for text in texts]


@pytest.mark.parametrize("mark", ["`", ">", "[", "<div>", "<a x=y ", "$"])
def test_long_runs_of_a_mark_are_read(mark):
    """A search that started again at each mark would never end."""
    assert clean("## Pumps\n\nhum\n" + mark * 100_000).startswith("Pumps")


def test_plain_text_loads_no_parser():
    script = "import sys; from aboutness.prose.reader import clean; clean('a < b\\nc'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"turbohtml", "pyromark", "quotequail", "numpy"} & set(loaded)
