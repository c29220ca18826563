"""Work out what came of each file that recall offered or withheld, and compare the two groups."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

from total_recall_hook.recall.log import EntryKind, LogEntry

MIN_OFFERS = 10
"""The groups are compared only once each has so many offers."""

_Z = NormalDist().inv_cdf(0.975)


class OfferOutcome(NamedTuple):
    offer: LogEntry
    read: bool
    loaded: bool
    """Whether Claude Code loaded the file by its scope, and the agent did not read it."""


@dataclass(frozen=True)
class OfferCounts:
    files: int
    read: int
    loaded: int

    @classmethod
    def of(cls, outcomes: Sequence[OfferOutcome], kind: EntryKind) -> "OfferCounts":
        among = [outcome for outcome in outcomes if outcome.offer.kind is kind]
        return cls(len(among), sum(one.read for one in among), sum(one.loaded for one in among))


@dataclass(frozen=True)
class HoldoutTrial:
    share: float
    offered: OfferCounts
    withheld: OfferCounts
    left_out: int
    """The number of offers that were made under another holdout, or under none."""
    difference: float | None
    interval: tuple[float, float] | None
    """This and `difference` are None while a group is too small."""


def outcomes(conversation: Sequence[LogEntry], kinds: Collection[EntryKind]) -> Iterator[OfferOutcome]:
    """Yield one outcome for each file, since its later offers share the first one's draw."""
    offers: dict[str, list[LogEntry]] = {}
    ended: set[str] = set()
    read: set[str] = set()
    loaded: set[str] = set()
    for entry in conversation:
        if entry.kind in kinds:
            offers.setdefault(entry.path, []).append(entry)
        elif entry.kind in (EntryKind.COMPACTED, EntryKind.CLEARED):
            ended.update(path for path, (first, *_) in offers.items() if first.agent == entry.agent)
        elif entry.path not in ended and any(_overlap(entry, offer) for offer in offers.get(entry.path, ())):
            if entry.kind in (EntryKind.READ, EntryKind.SKILL):
                read.add(entry.path)
            elif entry.kind is EntryKind.LOAD:
                loaded.add(entry.path)
    for path, (first, *_) in offers.items():
        yield OfferOutcome(first, path in read, path in loaded and path not in read)


def _overlap(one: LogEntry, other: LogEntry) -> bool:
    if not (one.lines and other.lines):
        return True
    return one.lines[0] <= other.lines[1] and other.lines[0] <= one.lines[1]


def compare(offers: Sequence[OfferOutcome]) -> HoldoutTrial | None:
    """Compare the groups under the latest holdout alone. With two, a period would weigh more in one group."""
    drawn = [outcome.offer for outcome in offers if outcome.offer.holdout]
    if not drawn:
        return None
    share = max(drawn, key=lambda offer: (offer.time, offer.holdout)).holdout
    among = [outcome for outcome in offers if outcome.offer.holdout == share]
    shown, withheld = OfferCounts.of(among, EntryKind.OFFER), OfferCounts.of(among, EntryKind.WITHHELD)
    difference = interval = None
    if min(shown.files, withheld.files) >= MIN_OFFERS:
        rate, below, above = _wilson(shown)
        other_rate, other_below, other_above = _wilson(withheld)
        difference = rate - other_rate
        # This is Newcombe's hybrid score interval, which holds up with few cases and near 0 or 1.
        interval = difference - hypot(below, other_above), difference + hypot(above, other_below)
    return HoldoutTrial(share, shown, withheld, len(offers) - len(among), difference, interval)


def _wilson(group: OfferCounts) -> tuple[float, float, float]:
    """Return the share that was read, and how far its 95% Wilson interval reaches below and above it."""
    hits, cases = group.read, group.files
    rate, middle = hits / cases, (hits + _Z**2 / 2) / (cases + _Z**2)
    margin = _Z * sqrt(hits * (cases - hits) / cases + _Z**2 / 4) / (cases + _Z**2)
    return rate, rate - max(middle - margin, 0.0), min(middle + margin, 1.0) - rate
