"""What a proof of a case is, and what several of them share."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sympy as sp

from coursecode.duality.limits import UndecidedError
from coursecode.duality.parametric.case import Case, Instance
from coursecode.duality.parametric.formulas import keeping, neat
from coursecode.duality.parametric.regions import Region
from coursecode.duality.proofs.interface import Proof
from coursecode.duality.results.bounds import Infimum
from coursecode.duality.statement.pieces import has_kinks
from coursecode.duality.statement.program import Constraint, degree

__all__ = ["CaseProof", "Found", "SmoothProof", "at_most", "is_polyhedral"]


@dataclass(frozen=True)
class Found:
    """The exact answer at the sample, and the case that extends it, once one is proved."""

    best: Infimum
    case: Case | None = None

    @property
    def settled(self) -> bool:
        return self.case is not None

    def combined(self, other: "Found") -> "Found":
        return other


@dataclass
class CaseProof(Proof[Instance, Found]):
    """A proof that gives one case or none. It hands any simpler problem to ``case_at``."""

    case_at: Callable[[Instance], Case | None]

    @abstractmethod
    def case(self, instance: Instance, best: Infimum) -> Case | None:
        """The case that holds at the sample, where the answer is ``best``."""

    def apply(self, instance: Instance, known: Found) -> Iterator[Found]:
        yield Found(known.best, self.case(instance, known.best))

    def needed(self, instance: Instance) -> Case:
        """The case of a simpler problem, without which this proof gives up."""
        if (case := self.case_at(instance)) is None:
            raise UndecidedError("A part of the proof is missing.")
        return case


class SmoothProof(CaseProof):
    """A proof for problems with no kinks."""

    @abstractmethod
    def suits(self, instance: Instance, best: Infimum) -> bool:
        """Whether the proof is for an answer like ``best``."""

    def accepts(self, instance: Instance, known: Found) -> bool:
        return not has_kinks(instance.program) and self.suits(instance, known.best)


def is_polyhedral(instance: Instance) -> bool:
    """Whether linear constraints describe the feasible set."""
    constraints = instance.program.constraints
    return all(degree(c.expr, instance.parameters) <= 1 and c.kind != "!=" for c in constraints)


def at_most(value: sp.Expr, others: list[sp.Expr], instance: Instance) -> Region:
    """Conditions under which ``value`` is the least."""
    gaps = (neat(value - other, instance.given) for other in others if not other.is_infinite)
    return keeping((Constraint(gap, "<=") for gap in gaps), instance.at, instance.given)
