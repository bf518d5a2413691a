"""Redraw the figures of Boughen, Lee and Palacios Ramirez, and print the tables of docs/paper.rst.

    python benchmarks/paper_figures.py [--counts PATH] [--medians PATH] [--out figures]

Figures 1 to 6 need no data. Figures 7 to 10 need the paper's degree counts.
"""

import argparse
from itertools import chain
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from paper import real_data, simulated, theory
from timing import networks


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--counts", type=Path, help="CSV with columns network, degree and count")
    parser.add_argument("--medians", type=Path, help="CSV of network, alpha, epsilon, k0 and beta")
    parser.add_argument("--out", type=Path, default=Path("figures"), help="folder for the figures")
    arguments = parser.parse_args()
    if arguments.medians and not arguments.counts:
        parser.error("--medians needs --counts")
    parts = [theory.figures(), simulated.figures()]
    if arguments.counts:
        medians = pd.read_csv(arguments.medians, index_col="network") if arguments.medians else None
        parts.append(real_data.figures(networks(arguments.counts), medians))
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, figure in chain(*parts):
        figure.savefig(arguments.out / f"figure_{name}.png", dpi=130)
        plt.close(figure)
    print(f"\nThe figures are in {arguments.out}")


if __name__ == "__main__":
    main()
