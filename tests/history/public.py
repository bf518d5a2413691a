"""The public networks with dated edges, and how each is read."""

from tests.data.reference import DATA

# By name: the file, and whether it is directed. Two have births in place of times.
NETWORKS = {
    "college": ("college.txt.gz", True),
    "bitcoin-otc": ("bitcoin-otc.csv.gz", True),
    "facebook-wall": ("facebook-wall.txt.gz", False),
    "routeviews": ("routeviews.txt.gz", False),
    "scotus": ("scotus.csv.gz", True),
    "hep-th": ("hep-th.csv.gz", True),
    "movielens": ("movielens.csv.gz", None),
}


def network_options(name):
    file, directed = NETWORKS[name]
    births = DATA / "dated" / f"{name}-births.csv.gz"
    return {
        "data": DATA / "dated" / file,
        "directed": directed,
        "births": births if births.exists() else None,
    }
