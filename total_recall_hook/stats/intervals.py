"""95% intervals for shares, of kinds that hold up with few cases and near 0 or 1."""

from math import hypot, sqrt
from statistics import NormalDist

Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)


def share(hits: int, cases: int) -> Interval:
    """Wilson's score interval."""
    middle = (hits + _Z**2 / 2) / (cases + _Z**2)
    margin = _Z * sqrt(hits * (cases - hits) / cases + _Z**2 / 4) / (cases + _Z**2)
    return max(middle - margin, 0.0), min(middle + margin, 1.0)


def difference(hits: int, cases: int, other_hits: int, other_cases: int) -> Interval:
    """Newcombe's hybrid score interval, for the first share less the other."""
    first, (low, high) = hits / cases, share(hits, cases)
    other, (other_low, other_high) = other_hits / other_cases, share(other_hits, other_cases)
    return (
        first - other - hypot(first - low, other_high - other),
        first - other + hypot(high - first, other - other_low),
    )
