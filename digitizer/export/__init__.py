"""Tables, reports, saved results and overlays."""
