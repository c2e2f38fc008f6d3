"""The `digitize` command. It alone prints, and it alone turns errors into exit codes."""

from digitizer.cli.command import main

__all__ = ["main"]
