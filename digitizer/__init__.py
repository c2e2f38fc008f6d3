"""Turn a picture of a chart back into its table."""
