"""Signing requests for Amazon OpenSearch Service, with the credentials that the AWS tools would find."""

from ...errors import InputError

_SERVICE = "es"


class Signer:
    def __init__(self, region: str) -> None:
        try:
            from botocore.session import get_session
        except ImportError:
            raise InputError(
                "Signing for AWS needs botocore. Install it: pip install 'aboutness[aws]'"
            ) from None
        self.region = region
        self._session = get_session()

    def headers(self, method: str, url: str, body: bytes | None) -> dict[str, str]:
        """Those that prove one request. A signature soon expires, so each attempt needs its own."""
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            found = self._session.get_credentials()
            # A role's credentials are renewed here when they near their end.
            credentials = found and found.get_frozen_credentials()
        except (BotoCoreError, ClientError) as error:
            raise InputError(
                f"Cannot get AWS credentials: {error}. Mend that, then run this again."
            ) from None
        if not credentials:
            raise InputError(
                "No AWS credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
                "or AWS_PROFILE, or run this under a role."
            )
        request = AWSRequest(method, url, data=body or b"")
        SigV4Auth(credentials, _SERVICE, self.region).add_auth(request)
        return dict(request.headers.items())
