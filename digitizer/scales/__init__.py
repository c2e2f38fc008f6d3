"""From tick labels to values, and the scale that fits them."""
