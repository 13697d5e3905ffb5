"""`python -m server` is the same as `upcard`."""

from server.cli import main

if __name__ == "__main__":
    main(prog_name="upcard")
