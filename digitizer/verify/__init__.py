"""Redraws each reading, compares it with the picture, and gives the status."""
