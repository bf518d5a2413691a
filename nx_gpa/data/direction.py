"""Which degree is counted, and what the result says about it: the rules that all graphs share."""

from dataclasses import dataclass

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.options import Reading
from nx_gpa.support.messages import Message, Option, refusal

MOSTLY_RECIPROCAL = 0.9


def choose_degree(degree: str | None, directed: bool) -> str:
    """Return the degree to count: by default in-degree, where there is one."""
    if directed:
        return degree or "in"
    if degree in ("in", "out"):
        raise refusal(
            f"an undirected graph has no {degree}-degree; leave ",
            Option("degree"),
            " out, or read the edges with ",
            Option("directed", True),
        )
    return "total"


def between_sides(
    stated: bool | None, asked: bool | None, degree: str | None
) -> tuple[bool, bool | None]:
    """Settle a bipartite network's direction: one side's degrees are the in- or out-degrees."""
    return (True, None) if degree in ("in", "out") else (bool(stated), asked)


def plural(number: int, noun: str) -> str:
    """Spell a count with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def loop_notes(loops: int) -> list[str]:
    """Say how many self-loops were left out, if any were."""
    return [f"left out {plural(loops, 'self-loop')}"] if loops else []


def undirected_note(cure: Option) -> str:
    """Say that edges were taken as undirected for want of a word, and what would direct them."""
    return Message("no direction is stated, so read as undirected; ", cure, " directs it")


def reciprocity_notes(reciprocity: float) -> list[str]:
    """Warn of total degrees that count nearly every neighbour twice."""
    if reciprocity < MOSTLY_RECIPROCAL:
        return []
    return [
        Message(
            f"{reciprocity:.0%} of edges are reciprocal, so total degrees are nearly all even, "
            "which no growth rule fits; pass ",
            Option("degree", "in"),
            ", or make the graph undirected",
        )
    ]


@dataclass(frozen=True)
class EdgeCensus:
    """The totals of a list of edges, which settle its direction.

    `arcs` and `pairs` count distinct ordered and unordered pairs of two different nodes.
    `mirrored` says that every pair is given both ways, and `declared` whether the data call
    themselves directed.
    """

    rows: int
    loops: int
    arcs: int
    pairs: int
    mirrored: bool
    declared: bool | None
    options: Reading

    @property
    def directed(self) -> bool:
        """The caller's word, else the data's, unless every pair is given both ways."""
        if self.options.directed is not None:
            return self.options.directed
        if self.options.degree in ("in", "out"):
            return self.declared is not False
        return bool(self.declared) and not self.mirrored

    @property
    def degree(self) -> str:
        """The degree to count."""
        return choose_degree(self.options.degree, self.directed)

    @property
    def listed_twice(self) -> bool:
        """Whether the two ways of each pair stand for one undirected edge."""
        repeats_are_meant = self.options.multigraph and self.declared is False
        return self.mirrored and not self.directed and not repeats_are_meant

    def label(self, counts: DegreeCounts, notes: list[str]) -> DegreeCounts:
        """Return the counts with their direction, and notes on what was left out."""
        notes = list(notes)
        if self.listed_twice:
            notes.append("every pair is given both ways, so each is one undirected edge")
        elif self.declared is None and self.options.directed is None and not self.directed:
            notes.append(undirected_note(Option("degree", "in")))
        if not self.options.multigraph:
            notes += loop_notes(self.loops)
            kept = self.arcs if self.directed or self.listed_twice else self.pairs
            if repeats := self.rows - self.loops - kept:
                notes.append(f"left out {plural(repeats, 'repeated edge')}")
        if self.directed and self.degree == "total" and self.arcs:
            notes += reciprocity_notes(2 * (self.arcs - self.pairs) / self.arcs)
        return DegreeCounts(
            counts.degrees,
            counts.counts,
            degree=self.degree,
            directed=self.directed,
            multigraph=self.options.multigraph,
            notes=tuple(notes),
        )
