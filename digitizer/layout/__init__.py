"""Plot areas, their axes and their titles."""
