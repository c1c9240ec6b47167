"""``python -m rokumen``."""

from rokumen.cli import main

if __name__ == "__main__":
    main(prog_name="rokumen")
