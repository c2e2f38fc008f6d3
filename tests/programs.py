"""System programs that some tests need."""

import os
import shutil

import pytest


def need(program):
    """The program's path. Without it the test is skipped, but fails where `CI` is set."""
    path = shutil.which(program)
    if path is None:
        missing(f"{program} is not installed")
    return path


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)
