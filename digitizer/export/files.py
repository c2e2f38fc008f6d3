"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from digitizer.errors import OutputError

PART_SUFFIX = ".part"
# Keeps the temporary name within a file system's 255 bytes, however long the real one is.
_NAME_CHARACTERS = 48


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends without an error."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            # A pipe or a device such as /dev/null is written to, never replaced.
            with target.open("wb") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(target))) as stream:
                yield stream
    except OSError as error:
        raise OutputError(f"cannot write {target}: {_cause(error)}") from error


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    name = f".{target.name[:_NAME_CHARACTERS]}.{secrets.token_hex(4)}{PART_SUFFIX}"
    part = target.with_name(name)
    try:
        with part.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):
            shutil.copymode(target, part)
        part.replace(target)
    except BaseException:
        with suppress(OSError):
            part.unlink()
        raise


def _cause(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "its folder does not exist"
    return (error.strerror or str(error)).lower()
