"""The options of `fit_preference`, checked once."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from nx_gpa.snapshot.data import checked_draws, checked_min_degree
from nx_gpa.snapshot.families import FAMILIES
from nx_gpa.snapshot.priors import Priors
from nx_gpa.support.checks import one_of, whole_number
from nx_gpa.support.messages import Option, refusal

FAMILY_CHOICES = ("auto", *FAMILIES, "smooth")
_HEAVY_TAILED = ("auto", "power-linear", "linear")


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """What the user asked for. `fit_preference` describes each field."""

    family: str
    offset: int | None
    min_degree: int | Literal["auto"]
    tree: bool
    priors: Priors
    finite_size: bool | Literal["auto"]
    draws: int

    @classmethod
    def checked(
        cls,
        *,
        family: Any,
        offset: Any,
        min_degree: Any,
        tree: Any,
        priors: Any,
        finite_size: Any,
        draws: Any,
    ) -> "FitOptions":
        """Refuse options that no data could make right."""
        one_of("family", family, FAMILY_CHOICES)
        one_of("tree", bool(tree) if isinstance(tree, np.bool_) else tree, (False, True))
        one_of("finite_size", finite_size, ("auto", False, True))
        if not isinstance(priors, Priors | None):
            raise TypeError(f"priors must be an nx_gpa.Priors; got {priors!r}")
        priors = priors or Priors()
        if family == "smooth":
            given = {Option("tree", True): tree, Option("priors"): priors.given()}
            given[Option("finite_size", True)] = finite_size is True
            if option := next((option for option in given if given[option]), None):
                smooth = Option("family", "smooth")
                raise refusal(
                    option, " is for rules with a formula, not ", smooth, "; leave one out"
                )
        if finite_size is True and family not in _HEAVY_TAILED:
            raise refusal(
                Option("finite_size", True),
                f" is for heavy tails, which the family {family!r} cannot have",
            )
        least = checked_min_degree(min_degree, least=0)
        return cls(
            family=family,
            offset=None if offset is None else whole_number("offset", offset),
            min_degree="auto" if isinstance(min_degree, str) else least,
            tree=bool(tree),
            priors=priors,
            finite_size=finite_size,
            draws=checked_draws(draws),
        )

    @property
    def averages(self) -> bool:
        """Whether the tail comes from an average over every rule, start and lambda."""
        return self.family == "auto" and not self.tree

    @property
    def corrects_if_needed(self) -> bool:
        """Whether the data decide on a correction for finite size.

        Whoever asks for the tree equation, or names a family and its priors, gets just that.
        """
        as_given = self.tree or (self.family != "auto" and self.priors.given())
        return self.finite_size == "auto" and self.family in _HEAVY_TAILED and not as_given

    @property
    def settings(self) -> dict[str, Any]:
        """The options as plain values, for the record."""
        return vars(self) | {"priors": repr(self.priors)}
