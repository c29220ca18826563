"""Problems that a user can fix. The command line prints each as one line, with no traceback."""


class RecallError(Exception):
    """The message says what happened, where, and what to do about it."""


class BadFileError(RecallError):
    """One file cannot be read. Its path is not in the message, and the other files carry on."""


class LockedFileError(BadFileError):
    """A file is encrypted, and this clone has no key for it."""


class ReaderError(RecallError):
    """A reader could not give samples. The message names the cause but no file, so repeats collapse."""


def explain(error: OSError) -> str:
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}. Fix that and run again."
