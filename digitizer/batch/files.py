"""Writes the files of a batch, and clears what a killed run left of them."""

import contextlib
import errno
import os
import re
from pathlib import Path

from digitizer.errors import OutputError
from digitizer.export.files import PART_SUFFIX, whole_file

_PART = re.compile(rf"\.(.+)\.[0-9a-f]{{8}}{re.escape(PART_SUFFIX)}", re.DOTALL)


class DiskFullError(OutputError):
    """No later output would fare better, so this one ends the batch."""


class Files:
    def __init__(self) -> None:
        # For each folder seen, its temporary files and the start of their targets' names.
        self._leftovers: dict[Path, dict[str, str]] = {}

    def write(self, path: Path, content: bytes) -> None:
        try:
            make_folder(path.parent)
            self.clear_leftovers(path)
            with whole_file(path) as stream:
                stream.write(content)
        except OutputError as error:
            if getattr(error.__cause__, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise DiskFullError(f"{error}; make room and run the command again") from error
            raise

    def remove(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            path.unlink()

    def clear_leftovers(self, path: Path) -> None:
        """Only this file's: another run may be at work in the same folder."""
        if path.parent not in self._leftovers:
            self._leftovers[path.parent] = _parts_in(path.parent)
        for part, start in self._leftovers[path.parent].items():
            if path.name.startswith(start):
                self.remove(path.with_name(part))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        raise OutputError(f"cannot make the folder {folder}: {str(cause).lower()}") from error


def _parts_in(folder: Path) -> dict[str, str]:
    try:
        with os.scandir(folder) as entries:
            return {e.name: part[1] for e in entries if (part := _PART.fullmatch(e.name))}
    except OSError:
        return {}
