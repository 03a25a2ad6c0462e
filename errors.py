"""The errors a user can act on. Each message names the cause and the next step."""


class AboutnessError(Exception):
    """The base of every error that the commands print without a traceback."""


class InputError(AboutnessError):
    """A file, option or setting cannot be used as given."""


class NotEnrichedError(AboutnessError):
    """The index has no stored model yet."""


class UnsafeError(AboutnessError):
    """Going on could harm the owner's data or cluster."""


class EngineError(AboutnessError):
    """The engine refused a request. `status` is 0 when it could not be reached."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind
