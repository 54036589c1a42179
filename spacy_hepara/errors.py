"""Every error that a user can cause or mend. Each message says what to do."""


class HeparaError(Exception):
    """Base class. The command line prints these without a traceback."""


class TextError(HeparaError, ValueError):
    """A text cannot be compared: it has no words, or it is past the length limit."""


class FileError(HeparaError, ValueError):
    """A file cannot be read or written as asked."""


class ModelError(HeparaError, ValueError):
    """A pipeline is missing, damaged, of a newer format or put together wrongly."""


class MismatchError(ModelError):
    """A Doc or a component met weights other than those it was made with."""


class TrainingError(HeparaError, ValueError):
    """Training data is missing, damaged or lacks the annotation to learn from."""
