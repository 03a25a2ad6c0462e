"""Whom we trust, and the certificate that we show."""

import ssl
from dataclasses import dataclass, field

from ...errors import InputError


@dataclass(frozen=True)
class Tls:
    """Paths and not a context, which could not be sent to a worker."""

    ca_file: str | None = None
    client_cert: str | None = None
    client_key: str | None = None
    key_password: str = field(default="", repr=False)

    def context(self) -> ssl.SSLContext:
        """Raises `InputError` if a file cannot be used."""
        context = ssl.create_default_context()
        # Python 3.13 turns this on, and then refuses the CAs that Elasticsearch made until April 2025,
        # which lack `keyUsage`. The chain, the dates and the host name are verified without it.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        try:
            if self.ca_file:
                context.load_verify_locations(self.ca_file)
        except OSError as error:
            raise InputError(
                f"Cannot use {_shown(self.ca_file)} as the CA file: {error.strerror}. "
                "Give a certificate in PEM format."
            ) from None
        try:
            if self.client_cert:
                # With no password at all, OpenSSL would ask at the terminal, in every worker.
                context.load_cert_chain(self.client_cert, self.client_key, self.key_password)
        except OSError as error:
            files = " and ".join(map(_shown, filter(None, (self.client_cert, self.client_key))))
            raise InputError(
                f"Cannot use {files} as the client certificate and its key: {error.strerror}. Give a "
                "matching pair in PEM format, and any password of the key in ABOUTNESS_CLIENT_KEY_PASSWORD."
            ) from None
        return context


def _shown(file: str | None) -> str:
    """A variable may have been given a key's text instead of its path."""
    return "that text (a path is needed)" if "-----BEGIN" in (file or "") else str(file)
