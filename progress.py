"""How long jobs tell their caller what they are doing."""


class Progress:
    """Ignores every report. Subclass it to show or log them."""

    def note(self, message: str) -> None:
        """Something the user should know, such as a field that was chosen for them."""

    def start(self, step: str, total: int | None = None) -> None:
        """A new step begins, which ends the one before."""

    def advance(self, amount: int = 1) -> None:
        """Part of the current step is done."""


SILENT = Progress()
