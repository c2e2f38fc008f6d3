"""Python runs this at start-up, so every process with this folder on its path gets the stand-in."""

import sys

import stand_in_pipeline

sys.modules["digitizer.pipeline"] = stand_in_pipeline
