"""Many inputs: workers, resuming and clusters."""
