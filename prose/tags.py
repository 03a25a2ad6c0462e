"""Tells the tags of HTML from angle brackets in prose: `a<b`, `List<String>`, "the <script> tag"."""

import re

from .code import SAMPLE_CHARACTERS, is_sentences

INLINE = frozenset(
    "a abbr acronym b bdi big cite code del dfn em font i ins kbd mark nobr q s samp small span strike "
    "strong sub sup time tt u var wbr".split()
)
VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
PROGRAMS = frozenset({"script", "style"})
# A parser takes all that follows one of these as its content, until it is closed.
_RAW_TEXT = PROGRAMS | set("iframe noembed noframes noscript plaintext textarea title xmp".split())
UNSEEN = PROGRAMS | set("iframe nav noscript select svg template".split())
ASIDES = frozenset("aside button footer menu pre".split())
_BLOCKS = frozenset(
    "address article audio blockquote body caption center dd details div dl dt fieldset figcaption figure "
    "form h1 h2 h3 h4 h5 h6 head header html label legend li main ol option p picture section summary table "
    "tbody td tfoot th thead tr ul video".split()
)
ELEMENTS = INLINE | VOID | _RAW_TEXT | UNSEEN | ASIDES | _BLOCKS

_NAME = r"[a-zA-Z][\w:-]{0,40}+"
_VALUE = r"""\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>"']*+)"""
_FLAG = r"(?:\w++[-:][\w:.-]++|allowfullscreen|async|checked|compact|controls|defer|disabled|hidden|itemscope"
_FLAG += r"|multiple|noshade|novalidate|nowrap|open|readonly|required|reversed|selected)\b"
# Bare words in "<low and the price >" are no attributes. Beside a quoted value, anything may be one.
_ATTRIBUTES = rf"""(?:(?:\s++(?:[\w:-]++{_VALUE}|{_FLAG})){{0,50}}+\s*+/?
    | \s(?:[\w:@.-]++\s++){{0,3}}+[\w:@.-]++\s*+=\s*+(?=["'])(?:"[^"]*+"|'[^']*+'|[^<>"']++){{1,200}}+
    | \s[\w:-]++=(?![^<>]*?\s[a-z]++,?\s[a-z]++,?\s[a-z]++(?!=))[^<>]*+)"""
_TAG = rf"(/?)({_NAME}){_ATTRIBUTES}>"
_ANY_TAG = re.compile(f"<{_TAG}", re.VERBOSE)
_STRAY = re.compile(rf"<(?!{_TAG}|!--|(?:!(?i:doctype)|\?xml)[^<>]*+>|!\[[^<>\[]*+>)", re.VERBOSE)
_END_TAG = re.compile(rf"</({_NAME})\s*>")
_SPACED_OR_RAW = re.compile(
    rf"""<(?:(?<![^\s"'`(“‘]<)|(?=(?i:{"|".join(sorted(_RAW_TEXT))})\b)){_TAG}""", re.VERBOSE
)
_TELLING = re.compile(r"<(?i:/|!--|!doctype|(?:html|head|body|br|hr|img|li|p)\b)")
_PAGE = re.compile(r"\s*+(?:<\?xml[^<>]*>\s*+)?<(?:!doctype\s+html|(?:html|head|body)\b[^<>]*>\s*<)", re.I)
_OPENING = re.compile(rf"\s*+(?:<\?xml[^<>]*>\s*+)?<({_NAME})")

_AFTER_WORD = re.compile(r"[\w,:] \Z")
_AFTER_GAP = re.compile(r"""(?:\A|[^>\s]\s|["'`(“‘])\Z""")
_SENTENCE_GOES_ON = re.compile(r""" [a-z]| & |[.,;:?!)"'`”’](?!\w)""")
_CALLED_A_TAG = re.compile(r"s? (?:tag|element)s?\b|[\"'`”’]")
_AFTER_ARTICLE = re.compile(r"\b(?:an?|the) \Z")
_CONTEXT = 5
# How scripts and style sheets begin: with a comment, a block, a call or an assignment.
_PROGRAM = re.compile(
    r"""\s{0,80}+(?:/[/*]|<!--|[(!]function|\{\s*"|@(?:import|media|font)
        | (?:(?:var|let|const|function|import|if)\ )?[\w$.]{1,80}+(?:\(\S{0,80}[)'"]
            | \ ?=\ ?[\w'"\[{].{0,80}[;{(])
        | [\w.#*:,>\[\]="\ -]{1,80}\{\s*[\w-]+\s*:)""",
    re.VERBOSE,
)


def is_page(text: str) -> bool:
    """Whether it declares itself a whole HTML document."""
    return _PAGE.match(text) is not None


def is_html(text: str) -> bool:
    """Whether a tag in it is used, rather than talked about."""
    if not _TELLING.search(text):
        return False
    if is_page(text) or (text.startswith("<!--") and "-->" in text):
        return True
    if (opening := _OPENING.match(text)) and f"</{opening[1]}>" in text and not _talks_first(text):
        return True
    has_emphasis = names_a_tag = False
    for tag in _ANY_TAG.finditer(text):
        is_end, name = tag[1], tag[2].lower()
        if name in PROGRAMS:  # Prose quotes whole scripts too, and then goes on.
            is_used = is_end and text[tag.end() : tag.end() + 1] in "\r\n"
        else:
            is_used = name in ELEMENTS and (is_end or name in ("br", "hr", "img", "li", "p"))
        if _is_mentioned(tag):
            names_a_tag |= name in ELEMENTS and name not in INLINE
        elif is_used and (name == "a" or name not in INLINE):
            return True
        else:
            has_emphasis |= bool(is_used)
    # In a text about tags, <b>this</b> is an example.
    return has_emphasis and not names_a_tag


def closed_names(text: str) -> set[str]:
    return {name.lower() for name in set(_END_TAG.findall(text))}


def disarmed(text: str, closed: set[str]) -> str:
    """A text of the same length on one line, in which nothing but a real tag can swallow words."""

    def judged(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if tag[1]:
            return tag[0]
        is_program = name in PROGRAMS and _PROGRAM.match(tag.string, tag.end()) is not None
        is_bare = len(tag[0]) == len(f"<{name}>")
        may_be_word = name not in closed or name in _RAW_TEXT or name in UNSEEN or name in ASIDES
        if is_bare and may_be_word and not is_program and _is_mentioned(tag):
            return " " + tag[0][1:]
        has_content = name in closed and not (name in PROGRAMS and not is_program and _prose_follows(tag))
        if name in _RAW_TEXT and (tag[0].endswith("/>") or not (has_content or is_program)):
            return "<hr".ljust(len(tag[0]) - 1) + ">"
        return tag[0]

    text = _SPACED_OR_RAW.sub(judged, _STRAY.sub(" ", text))
    # A comment that never ends is none.
    ended = text.rfind("-->") + 1
    text = text[:ended] + text[ended:].replace("<!--", " !--")
    return text.replace("\n", " ").replace("\r", " ")


def _prose_follows(tag: re.Match[str]) -> bool:
    """Then the tag that closes it belongs to another. A template, which has a type, may hold sentences."""
    following = tag.string[tag.end() : tag.end() + SAMPLE_CHARACTERS].partition(f"</{tag[2]}")[0]
    following = following.partition(f"<{tag[2]}")[0]
    return "type=" not in tag[0] and "{" not in following and is_sentences(following)


def _talks_first(text: str) -> bool:
    first = _ANY_TAG.search(text)
    return first is not None and _is_mentioned(first)


def _is_mentioned(tag: re.Match[str]) -> bool:
    """Whether it stands in a sentence as a word would."""
    text, end = tag.string, tag.end()
    before = text[max(tag.start() - _CONTEXT, 0) : tag.start()]
    if tag[2].lower() == "br":  # Real ones stand between words too.
        return bool(_CALLED_A_TAG.match(text, end) or _AFTER_ARTICLE.search(before))
    if _SENTENCE_GOES_ON.match(text, end):
        return _AFTER_GAP.search(before) is not None
    return text[end : end + 1] in " \n" and _AFTER_WORD.search(before) is not None
