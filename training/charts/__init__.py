"""Seeded random charts with known values, and exact maps of what each pixel shows."""
