"""``python -m nx_gpa``."""

from nx_gpa.cli import main

if __name__ == "__main__":
    main()
