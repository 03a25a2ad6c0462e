"""Mail and news posts: headers, quoted replies and signatures, in a text that shows itself to be one."""

import re
from collections.abc import Iterator

from .code import is_sentences
from .edits import STOP, Edit, blanked, cuts

# Patterns for lines begin at the line break before them, which the regex engine can search for quickly.
_QUOTE_MARK = r"[ \t]{0,8}+(?:[A-Za-z|:#}]{0,3}>|[:}] |\| (?!.*\|))"
_QUOTATION = re.compile(rf"\n{_QUOTE_MARK}.*+(?:\n(?:{_QUOTE_MARK}.*+|[:|}}]?[ \r]*+(?=\n)))*+")
_NESTED = re.compile(r"\n> ?> ?[^>\n]")
_WROTE = re.compile(r"wr(?<!\wwr)(?:ites|ote)(?: ?:|\.\.\.)\s*\Z")
_NAME_WROTE = re.compile(r"\n(?!As |The )(?:\W?[^\Wa-z]\S* ){1,4}wr(?:ites|ote)")
_WROTE_LINE = re.compile(r"wr(?:ites|ote):(?=[ \r]*\n)")
_ARTICLE = re.compile(r"\nIn (?:article |message )?<[^\s<>]+@.*+(?:\n.{0,100}(?:writes|wrote|says):)?")
_ADDRESS = re.compile(r"@(?<=\w@)[\w-]+\.\w")
# A time with no day is not enough: "In John 3:16 the apostle wrote:".
_TIME = re.compile(r"\d:\d\d")
_DAY = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d|\A\nOn ")
_WEEKDAY = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), ")
_PHONE = re.compile(r"(?:\+\d|\(\d{3}\)|\b(?i:tel|phone|fax)\b)[\d ().:/-]{7}")
_FIELD = r"\*?[^\W\d_][\w-]{0,30}+(?: \w{2,4})? ?:\*?(?:[ \t].*+|\r?(?=\n))"
_FIELDS = re.compile(rf"\n{_FIELD}(?:(?:\n[ \t]+\S.*+){{0,20}}+\n{_FIELD})++(?:\n[ \t]+\S*[=@].*+)*+")
SENDER = r"\*?(?:From|FROM|Von|De|Van|Från|От кого) ?:"
_SENDER = re.compile(rf"\n{SENDER}")
# As HTML is made into text: each header is a paragraph.
_SPACED_FIELDS = re.compile(rf"\n{SENDER}.*+(?:\n[ \r]*+\n{_FIELD}){{2,5}}+")
_BLANK_LINE = re.compile(r"\n[ \r]*+\n")
_SENDER_IN_HTML = re.compile(rf"{STOP}\s{{0,20}}+{SENDER}")
_SPACE = re.compile(r"\s++")
_UNFOLDED = re.compile(r"\n\*?([^:\n]+):\*?(.*(?:\n[ \t].*)*)")
_TECHNICAL = re.compile(
    r"\w+-[\w-]+|from|to|cc|sent|date|received|references|newsgroups|organi[sz]ation|lines|sender|path|distribution|importance",
    re.IGNORECASE,
)
_OWN_FIELD = re.compile(r"\n(?![Xx]-)\w+-[a-z]+: \w+ [a-z]+\b")
_MIME = re.compile(
    r"\n(?:--\S{10,}\r?(?=\n|\Z)|(?i:content-(?:type|transfer-encoding|disposition)|mime-version): .*+)"
)
_SOFT_BREAK = re.compile(r"=\r?\n")
_EARLIER_MAIL = re.compile(
    r"\n[ \t]*-{2,9} ?(?i:original message|ursprüngliche nachricht|message d'origine|mensaje original"
    r"|oorspronkelijk bericht) ?--++"
)
_MARKED_MAIL = re.compile(rf"\n.*+(?:\n{_FIELD}){{0,20}}+(?:\n[ \r]*+(?=\n))*+\n{_QUOTE_MARK}")
_SEE_INLINE = re.compile(
    r"\b(?i:(?:answer|comment|repl|response)\w{0,3}[ \w]{0,20}? (?:in-?line|below)|see in-?line)\b"
)
_FORWARDED = re.compile(r"(?:--+ ?\w[^\n]*--|:)\s*\Z")
_SIGNATURE = re.compile(r"\n(?:--|__)([ \t]*)\r?((?:\n.{0,200}+){1,12})\s{0,20}\Z")
_SENTENCE_END = re.compile(r"[.?!](?<=[a-z]{3}.)(?!\S)")
_LOWER_CASE_WORD = re.compile(r"[a-z]++\b")
_WHOLE_ADDRESS = re.compile(r"(?<!\S)[^\s@]*+@\S*")
_HEADING = re.compile(r"\s*+[^\n.,?!]*+\s*+")
_FENCED = re.compile(r"\n```[^`\n]*+\n[^`]*+```")
_MARKDOWN = re.compile(r"\n(?:> ?\[!\w+\]|(?<![^\n]\n)#{1,6} \w.*+\n\r?\n)")
_RARE_LINE = re.compile(rf"\n(?:{SENDER}|[ \t]*+--++ ?[OUMoum])")
_RULE = re.compile(r"_{10}\s*\Z")
_WORD = re.compile(r"[^\W\d_]{2,}")

_ATTRIBUTION_CHARACTERS = 240
_SIGNATURE_CHARACTERS = 2500
_HEADER_LINES = 200
# "FYI" above a whole mail is about that mail.
_FEWEST_OWN_WORDS, _FEWEST_QUOTED_WORDS = 3, 8


def has_attribution(text: str) -> bool:
    return "\n" in text and bool(_WROTE_LINE.search(text) or _ARTICLE.search("\n" + text))


def mail_edits(text: str) -> list[Edit]:
    """None, unless something in the text is found only in mail. Markdown has quotations and rules too."""
    text = "\n" + text
    if "`" in text:  # A manual shows mail as an example.
        text = blanked(text, cuts(_FENCED, text))
    quoted = cuts(_QUOTATION, text, STOP + "\n")
    framing = [*cuts(_ARTICLE, text), *_addressed_attributions(text)] if "@" in text else []
    attributions = [found for start, _, _ in quoted if (found := _attribution(text, start))]
    is_mail = bool(framing) or any(is_sure for _, is_sure in attributions)
    framing += (line for line, _ in attributions)
    has_rare_line = _RARE_LINE.search(text) is not None
    if has_rare_line:
        text = _SPACED_FIELDS.sub(lambda block: _BLANK_LINE.sub(_line_break, block[0]), text)
    earlier_mails: list[int] = []
    for headers, is_earlier_mail in _header_blocks(text) if has_rare_line else ():
        is_mail = True
        framing += headers
        if is_earlier_mail and headers:
            earlier_mails.append(min(headers)[0])
    if has_rare_line and (earlier := _EARLIER_MAIL.search(text)):
        is_mail = True
        framing.append((*earlier.span(), STOP))
        earlier_mails.append(earlier.start())
    if earlier_mails and not _is_answered_inline(text, min(earlier_mails)):
        quoted.append((min(earlier_mails), len(text), STOP))
    signature = _SIGNATURE.search(text, max(len(text) - _SIGNATURE_CHARACTERS, 0))
    if not is_mail and quoted and not _MARKDOWN.search(text):
        # An essay has "Orwell wrote:" too, but leaves a blank line before its quotation.
        named = [text[start:end] for (start, end, _), _ in attributions if _NAME_WROTE.match(text, start)]
        is_signed = signature is not None and bool(signature[1])
        # What "writes:" is as often a program, and the quotation its error.
        is_mail = any(not line.endswith("\n") and " wrote" in line for line in named) or (
            bool(named) + is_signed + bool(_NESTED.search(text)) > 1
        )
    if signature and _is_signature(signature, is_mail):
        framing.append((*signature.span(), STOP))
    elif not is_mail:
        return []
    if is_mail and "-Type: " in text:
        framing += cuts(_MIME, text) + (cuts(_SOFT_BREAK, text, "") if "quoted-printable" in text else [])
    if is_mail and quoted and not only_passes_on(text, framing, quoted):
        framing += quoted
    return [(max(start - 1, 0), end - 1, replacement) for start, end, replacement in framing]


def html_mail_edits(text: str) -> list[Edit]:
    """For what is left of HTML. Outlook marks an earlier mail with no element, only with its headers."""
    if not _SENDER_IN_HTML.search(text):
        return []
    lines = _SPACE.sub(lambda gap: _line_break(gap) if STOP in gap[0] else " " * len(gap[0]), text)
    return mail_edits(lines)


def _line_break(gap: re.Match[str]) -> str:
    """One that is as long as the gap, so that offsets hold."""
    return "\n".rjust(len(gap[0]))


def _is_answered_inline(text: str, start: int) -> bool:
    """Whether the reply goes on within the earlier mail: that has marks of its own, or the writer says so."""
    return bool(_MARKED_MAIL.match(text, start) or _SEE_INLINE.search(text, 0, start))


def _addressed_attributions(text: str) -> Iterator[Edit]:
    """These need no quotation after them, whose marks may be of any kind."""
    for found in _WROTE_LINE.finditer(text):
        start = text.rfind("\n", max(found.start() - _ATTRIBUTION_CHARACTERS, 0), found.start())
        if start >= 0 and _ADDRESS.search(text, start, found.start()):
            yield start, found.end(), STOP


def _attribution(text: str, quotation: int) -> tuple[Edit, bool] | None:
    """The line that says who is quoted, and whether it has the address or time that a mail program adds."""
    earliest = max(quotation - _ATTRIBUTION_CHARACTERS, 0)
    before = text[earliest:quotation].rstrip()
    if not before.endswith((":", "...")) or (start := before.rfind("\n")) < 0:
        return None
    # A long one is wrapped, which leaves its date or address on the line above.
    above = before.rfind("\n", 0, start)
    if above >= 0 and before.startswith(("On ", "In ", "Am ", "Le "), above + 1) and "@" in before[above:]:
        start = above
    line = before[start:]
    is_stamped = bool(
        _ADDRESS.search(line) or _WEEKDAY.search(line) or (_TIME.search(line) and _DAY.search(line))
    )
    if (
        _WROTE.search(line)
        or ("<" in line and _ADDRESS.search(line))
        or (is_stamped and "from" in _parsed(line))
    ):
        return (earliest + start, quotation, STOP), is_stamped
    return None


def _header_blocks(text: str) -> Iterator[tuple[list[Edit], bool]]:
    """The cuts that leave only the subject of each, and whether it begins a mail that is being answered."""
    for block in _FIELDS.finditer(text) if _SENDER.search(text) else ():
        start, end = block.span()
        if not _SENDER.search(block[0]):
            continue
        fields = _parsed("\n".join(block[0].split("\n", _HEADER_LINES)[:_HEADER_LINES]))
        is_addressed = "subject" in fields and ("to" in fields or "date" in fields)
        sender = fields.get("from", "")
        is_timed = _TIME.search(fields.get("date", "")) is not None
        if "@" not in sender and not (is_addressed and is_timed and sender[:1] != sender[:1].lower()):
            continue
        headers = list(_header_cuts(text, start, end, fields))
        before = text[max(start - _ATTRIBUTION_CHARACTERS, 0) : start]
        if (forwarded := _FORWARDED.search(before)) and forwarded[0][0] == "-":
            headers.append((start - len(forwarded[0]), start, STOP))
        # Outlook quotes with no marks, under headers in this order.
        is_outlook = [name for name in fields if name in ("from", "date", "to")] == ["from", "date", "to"]
        # A mail that is pasted, or the next in an archive, has "Date" and no rule above it.
        is_outlook &= "\nDate:" not in block[0] or _RULE.search(before) is not None
        yield headers, is_outlook and is_addressed and bool(before.strip()) and not forwarded


def _header_cuts(text: str, start: int, end: int, fields: dict[str, str]) -> Iterator[Edit]:
    """A form that is sent by mail goes on with fields of its own, such as "Problem: ...". Those stay."""
    for field in _UNFOLDED.finditer(text, start, end):
        name, value = field[1], field[2].partition("\n")[0].strip("* \t\r")
        if value and fields.get("subject", "").startswith(value):
            yield field.start(), field.start(2), STOP
        elif _OWN_FIELD.match(field[0]):  # As "Follow-up: replace the gutter".
            continue
        elif _TECHNICAL.fullmatch(name) or (value and any(one.startswith(value) for one in fields.values())):
            yield *field.span(), STOP


def _parsed(lines: str) -> dict[str, str]:
    """The sender, date and so on of an attribution or of headers, in the languages that mail programs use."""
    import quotequail

    return quotequail.unwrap(lines.replace("\r", "").strip()) or {}


def _is_signature(found: re.Match[str], is_mail: bool) -> bool:
    """The standard mark is two hyphens and a space. Without the space, it is also a rule between parts."""
    is_standard, lines = bool(found[1]), found[2]
    if is_mail and (is_standard or _has_contact(lines)):
        return True
    if _has_sentence(lines):
        return False
    if is_mail:
        return True
    if _HEADING.fullmatch(found.string, 0, found.start()):  # The mark underlines it.
        return False
    words = _WORD.findall(_WHOLE_ADDRESS.sub("", lines))
    is_names = 2 * sum(map(str.islower, words)) < len(words)
    if _has_contact(lines):
        return is_standard or is_names or not any(map(str.islower, words[:2]))
    return is_standard and is_names and len(words) > 1


def _has_contact(lines: str) -> bool:
    return bool(_ADDRESS.search(lines) or _PHONE.search(lines))


def _has_sentence(lines: str) -> bool:
    backwards = lines[::-1]
    ends = (len(lines) - end.start() for end in _SENTENCE_END.finditer(lines))
    return any(_LOWER_CASE_WORD.match(backwards, end) for end in ends) or is_sentences(lines)


def only_passes_on(text: str, framing: list[Edit], quoted: list[Edit]) -> bool:
    """Whether the quoted mail is all that a reply has to say."""
    has_own_words = _has_words(text, _FEWEST_OWN_WORDS, framing + quoted)
    return not has_own_words and _has_words(text, _FEWEST_QUOTED_WORDS, framing)


def _has_words(text: str, least: int, outside: list[Edit]) -> bool:
    done = 0
    for start, end, _ in (*sorted(outside), (len(text), 0, "")):
        while word := _WORD.search(text, done, start):
            done, least = word.end(), least - 1
            if not least:
                return True
        done = max(done, end)
    return False
