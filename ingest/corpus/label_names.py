"""The classes that the values of a label field name: several spellings may be one, and one cell several."""

import re
from collections import Counter
from collections.abc import Mapping, Set

from ...mappings.spreadsheets import written_list

_WHOLE_NUMBER = re.compile(r"\A(-?\d+)\.0\Z")
_SEPARATORS = "#;|\n\t"
# A name may hold one of the others itself, as "Health, safety and environment" and "TCP/IP" do.
_JOINT = re.compile(rf"(;#|\|\||[{_SEPARATORS},/+，、；])")
_LOOSE_ENDS = " ,;|"
_BRACKETED = re.compile(r"[\[{](.*)[\]}]")
_MOST_PARTS = 100


def label_key(label: str) -> str:
    """The same for `Sport` and `sport`, and for 1 and 1.0."""
    return _WHOLE_NUMBER.sub(r"\1", label.strip().casefold())


def named_classes(counts: Mapping[str, int]) -> dict[str, tuple[str, ...]]:
    """For each value, its classes, each in its commonest spelling and without half a surrogate pair."""
    parts = _parts(counts.keys())
    uses: Counter[str] = Counter()
    for value, count in counts.items():
        uses.update(dict.fromkeys(parts[value], count))
    usual: dict[str, str] = {}
    for spelling in sorted(uses, key=lambda spelling: (-uses[spelling], spelling)):
        usual.setdefault(label_key(spelling), spelling.encode(errors="replace").decode())
    return {value: tuple(dict.fromkeys(usual[label_key(one)] for one in parts[value])) for value in counts}


def _parts(values: Set[str]) -> dict[str, list[str]]:
    """A value is several labels if they all occur alone too.

    Once that shows a mark such as `#` to be the field's separator, one part that occurs alone is enough.
    """
    parts = {value: [value] if (items := written_list(value)) is None else items for value in values}
    known = {label_key(one) for found in parts.values() for one in found}
    whole = [value for value, found in parts.items() if found == [value]]
    split = {value: found for value in whole if (found := _known_parts(value, known))}
    for separator in _SEPARATORS:
        if not any(separator in value and separator not in "".join(found) for value, found in split.items()):
            continue
        for value in whole:
            pieces = [piece.strip() for piece in value.split(separator)]
            is_list = len(pieces) > 1 and all(piece and not _JOINT.match(piece) for piece in pieces)
            is_finer = len(pieces) > len(split.get(value, ()))
            if is_list and is_finer and not known.isdisjoint(map(label_key, pieces)):
                split[value] = pieces
    return parts | split


def _known_parts(value: str, known: Set[str]) -> list[str]:
    """Two or more known labels that make up the value. One of them may hold a separator itself."""
    inside = bracketed[1] if (bracketed := _BRACKETED.fullmatch(value)) else value
    # Pieces and the joints between them take turns.
    pieces = _JOINT.split(inside.strip(_LOOSE_ENDS), _MOST_PARTS)
    # For each place where a label may begin, the finest way to read what is before it.
    readings: dict[int, list[str]] = {0: []}
    for end in range(1, len(pieces) + 1, 2):
        for start in reversed(readings):
            if (label := "".join(pieces[start:end]).strip()) and label_key(label) in known:
                readings[end + 1] = [*readings[start], label]
                break
    found = readings.get(len(pieces) + 1, [])
    return found if len(found) > 1 else []
