"""What a user can catch or filter."""

import sys
import warnings
from pathlib import Path
from types import FrameType
from typing import Any

PACKAGE = Path(__file__).parents[1]


class MillraceError(RuntimeError):
    """The job or its JVM failed, or could not start."""

    __module__ = "millrace"

    java_trace: str | None = None
    """Java's stack trace, if the failure had one."""


class DatasetError(MillraceError):
    """A file cannot be found, read or decoded. The message names it, and the column and the cause."""

    __module__ = "millrace"


class MillraceWarning(UserWarning):
    """Something that is probably not meant, or that costs speed."""

    __module__ = "millrace"


def warn(message: str) -> None:
    """Warns at the user's own line."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and Path(frame.f_code.co_filename).is_relative_to(PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, MillraceWarning, stacklevel=level)


def reported(reply: dict[str, Any]) -> Exception:
    """The exception for a failure that Java has reported."""
    message = reply["message"]
    if reply["kind"] == "value":
        return ValueError(message)
    error = DatasetError(message) if reply["kind"] == "dataset" else MillraceError(message)
    error.java_trace = reply.get("trace")
    return error
