"""From an input's bytes to its figures, as upright pixels and vector objects."""
