"""From traces in pixels to named series of values."""
