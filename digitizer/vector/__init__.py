"""From a drawing's objects to a scene and its series."""
