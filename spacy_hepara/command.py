"""How every command of ours ends."""

import io
import os
import sqlite3
import sys
from contextlib import nullcontext

import typer

from .errors import HeparaError
from .extras import needs_extra


def run(command: typer.Typer, *, extra: str | None = None) -> None:
    """Users' errors get a message and no traceback; a closed pipe and Ctrl-C end quietly."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with needs_extra(extra) if extra else nullcontext():
            # On Windows a text with a question mark in it would be taken for a file pattern.
            command(windows_expand_args=False)
    except HeparaError as error:
        sys.exit(f"Error: {''.join(c if c.isprintable() else ' ' for c in str(error))}")
    except sqlite3.Error as error:
        sys.exit(f"Error: the database cannot be used: {error}. Is another run using it, or is the disk full?")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
