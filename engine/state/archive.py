"""All that a store holds but its progress, as one zip file: settings, model, classes, clusters and edits."""

import io
import zipfile
from dataclasses import dataclass
from functools import partial

from ...mappings import FORMAT
from ...mappings.corrections import KINDS
from ...mappings.languages import plain_part
from ...mappings.parts import FIRST_VERSION, SETTINGS, VERSIONS
from ...mappings.settings import Settings, unknown_settings
from ..connection import dumps, loads
from .changesets import EDITS_VERSION, Changeset, with_undos
from .edit_log import EditLog
from .faults import newer
from .migrations import migrate_parts
from .store import Store

_MANIFEST, _EDITS = "aboutness.json", "edits.jsonl"
_MODEL, _ATTACHMENTS = "model", "attachments"


@dataclass(frozen=True)
class Archive:
    source: str
    """The index that it was exported from."""
    fitted_on: int
    model: dict[str, bytes]
    attachments: dict[str, bytes]
    changesets: list[Changeset]

    @classmethod
    def of(cls, store: Store) -> "Archive":
        while True:
            state, attachments = store.state(), store.attachments()
            version, parts = store.read_all()
            if version == state["version"]:
                break
        model = {name: data for name, data in parts.items() if name not in attachments}
        fitted_on = state["progress"].get("fitted_on", 0)
        return cls(state["source"], fitted_on, model, attachments, EditLog(store).since(0))

    @property
    def settings(self) -> Settings:
        return Settings.from_json(loads(self.model[SETTINGS]))

    def to_bytes(self) -> bytes:
        """The same store gives the same bytes."""
        versions = {
            name: VERSIONS.get(plain_part(name), FIRST_VERSION) for name in self.model | self.attachments
        }
        manifest = {"format": FORMAT, "edits_version": EDITS_VERSION, "part_versions": versions}
        files = {
            _MANIFEST: dumps(manifest | {"source": self.source, "fitted_on": self.fitted_on}),
            _EDITS: b"".join(dumps(changeset.to_json()) + b"\n" for changeset in self.changesets),
        }
        for folder, parts in ((_MODEL, self.model), (_ATTACHMENTS, self.attachments)):
            files |= {f"{folder}/{name}": data for name, data in sorted(parts.items())}
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
            for name, data in files.items():
                file.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes, name: str) -> "Archive":
        """Raises `InputError` if a later release wrote what this one would misread. `name` is for that."""
        file = zipfile.ZipFile(io.BytesIO(packed))
        manifest = loads(file.read(_MANIFEST))
        versions = manifest["part_versions"].items()
        if manifest["format"] > FORMAT or manifest["edits_version"] > EDITS_VERSION:
            raise newer(name, "it is in a later format")
        if later := [part for part, version in versions if version > VERSIONS.get(plain_part(part), version)]:
            raise newer(name, f"its '{later[0]}' is at a later version")
        groups = {_MODEL: {}, _ATTACHMENTS: {}}
        for member in file.namelist():
            folder, _, part = member.partition("/")
            if folder in groups and part in manifest["part_versions"]:
                groups[folder][part] = partial(file.read, member)
        if missing := manifest["part_versions"].keys() - {*groups[_MODEL], *groups[_ATTACHMENTS]}:
            raise ValueError(f"its '{min(missing)}' is missing")
        model, attachments = (
            {part: data for part, read in parts.items() if (data := read()) is not None}
            for parts in migrate_parts(manifest["format"], groups).values()
        )
        if unknown := unknown_settings(loads(model[SETTINGS])):
            raise newer(name, f"it has the setting '{unknown[0]}'")
        changesets = [Changeset.from_json(loads(line)) for line in file.read(_EDITS).splitlines()]
        _check_history(changesets)
        return cls(manifest["source"], int(manifest["fitted_on"]), model, attachments, with_undos(changesets))


def _check_history(changesets: list[Changeset]) -> None:
    """What is imported can never be taken out of the log again."""
    uids = set[str]()
    for revision, one in enumerate(changesets, 1):
        if one.revision != revision or not (one.undoes is None or one.undoes in range(1, revision)):
            raise ValueError(f"revision {revision} of its history is missing or out of order")
        is_whole = all(
            isinstance(text, str) for text in (one.uid, one.time, one.author, one.note, one.source)
        )
        is_whole &= bool(one.edits) and all(correction.field in KINDS for correction in one.corrections)
        if not is_whole or one.uid in uids or (one.undoes and one.edits != changesets[one.undoes - 1].edits):
            raise ValueError(f"revision {revision} of its history is damaged")
        uids.add(one.uid)
