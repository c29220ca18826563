"""Problems that a user can fix. The command line prints each as one line, with no traceback."""

import os


class RecallError(Exception):
    """A problem that the user can fix. The message says what happened, where, and what to do."""


class BadFileError(RecallError):
    """One file cannot be read. Its path is not in the message, and the other files carry on."""


class LockedFileError(BadFileError):
    """A file is encrypted, and this clone has no key for it."""


class ReaderError(RecallError):
    """A reader could not give samples. The message names the cause but no file, so repeats collapse."""


def explain(error: OSError) -> str:
    """Return the line to print for an error from the operating system."""
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}. Fix that and run again."


_NETWORK_SETTINGS = ("SSL_CERT_FILE", "SSL_CERT_DIR", "ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


def network_settings_in_use() -> str:
    """Return the names of the proxy and certificate variables that are set. Values may hold passwords."""
    return ", ".join(
        name for name, value in sorted(os.environ.items()) if value and name.upper() in _NETWORK_SETTINGS
    )
