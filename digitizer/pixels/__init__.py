"""Markers, curves, bars and error bars, measured in pixels."""
