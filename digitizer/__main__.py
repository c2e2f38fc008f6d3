"""`python -m digitizer` is the `digitize` command."""

from digitizer.cli import main

if __name__ == "__main__":
    main(prog_name="digitize")
