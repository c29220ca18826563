"""The environment's settings for HTTP, which the model's download and the Claude client both obey."""

import os

_SETTINGS = ("SSL_CERT_FILE", "SSL_CERT_DIR", "ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


def settings_in_use() -> str:
    """Return the names of the proxy and certificate variables that are set. Values may hold passwords."""
    return ", ".join(
        name for name, value in sorted(os.environ.items()) if value and name.upper() in _SETTINGS
    )
