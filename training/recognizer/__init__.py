"""Draws labels and trains the built-in text recognizer on them."""
