"""`python -m cellogic` is the `cellogic` command."""

from cellogic.cli import main

if __name__ == "__main__":
    main()
