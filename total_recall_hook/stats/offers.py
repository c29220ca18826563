"""What came of each file that recall named or withheld."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from total_recall_hook.recall.session import Kind, Record
from total_recall_hook.stats import intervals

FEWEST = 10
"""Offers in each group, below which the two are not compared."""

_OUTCOMES = (Kind.READ, Kind.SKILL, Kind.LOAD)
_ENDS = (Kind.COMPACTED, Kind.CLEARED)


class Outcome(NamedTuple):
    offer: Record
    read: bool
    loaded: bool
    """Claude Code loaded it by its scope, and the agent did not read it."""


@dataclass(frozen=True)
class Group:
    files: int
    read: int
    loaded: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], kind: Kind) -> "Group":
        among = [outcome for outcome in outcomes if outcome.offer.kind is kind]
        return cls(len(among), sum(one.read for one in among), sum(one.loaded for one in among))


@dataclass(frozen=True)
class Comparison:
    share: float
    offered: Group
    withheld: Group
    left_out: int
    """Offers that were made under another holdout, or none."""
    difference: float | None
    interval: intervals.Interval | None
    """Both are None while a group is too small."""


def outcomes(records: Sequence[Record], kinds: Collection[Kind]) -> Iterator[Outcome]:
    """For one conversation. A file counts once, since its later mentions share the first one's draw."""
    mentions: dict[str, list[Record]] = {}
    ended: set[str] = set()
    seen: set[tuple[str, Kind]] = set()
    for record in records:
        if record.kind in kinds:
            mentions.setdefault(record.path, []).append(record)
        elif record.kind in _OUTCOMES and record.path not in ended:
            if any(_overlap(record, mention) for mention in mentions.get(record.path, ())):
                seen.add((record.path, record.kind))
        elif record.kind in _ENDS:
            ended.update(path for path, (offer, *_) in mentions.items() if offer.agent == record.agent)
    for path, (offer, *_) in mentions.items():
        read = (path, Kind.READ) in seen or (path, Kind.SKILL) in seen
        yield Outcome(offer, read, not read and (path, Kind.LOAD) in seen)


def _overlap(one: Record, other: Record) -> bool:
    if not (one.lines and other.lines):
        return True
    return one.lines[0] <= other.lines[1] and other.lines[0] <= one.lines[1]


def compare(offers: Sequence[Outcome]) -> Comparison | None:
    """Under the latest holdout alone: with another, a period would weigh more in one group than the other."""
    drawn = [outcome.offer for outcome in offers if outcome.offer.holdout]
    if not drawn:
        return None
    share = max(drawn, key=lambda offer: (offer.time, offer.holdout)).holdout
    among = [outcome for outcome in offers if outcome.offer.holdout == share]
    shown, withheld = Group.of(among, Kind.OFFER), Group.of(among, Kind.WITHHELD)
    difference, interval = None, None
    if min(shown.files, withheld.files) >= FEWEST:
        difference = shown.read / shown.files - withheld.read / withheld.files
        interval = intervals.difference(shown.read, shown.files, withheld.read, withheld.files)
    return Comparison(share, shown, withheld, len(offers) - len(among), difference, interval)
