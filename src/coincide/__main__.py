"""`python -m coincide`."""

from coincide.cli import main

main()
