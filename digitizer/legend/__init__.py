"""Legends, and the plots that each one serves."""
