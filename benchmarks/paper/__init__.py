"""The parts of paper_figures.py. Each prints its tables and yields its figures by name."""
