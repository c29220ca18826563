"""The whole log, summed up. The fields are those of `stats --format json`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.session import Kind, Record
from total_recall_hook.stats.loads import Always, Loads, Never
from total_recall_hook.stats.offers import Comparison, Group, compare, outcomes


@dataclass(frozen=True)
class Use:
    """The conversations in which each thing happened to one file."""

    path: str
    loaded: int
    read: int
    offered: int
    followed: int


@dataclass(frozen=True)
class Summary:
    conversations: int
    prompts: int
    first: str | None
    last: str | None
    always_loaded: list[Always]
    never_loaded: list[Never]
    offers: Group
    reminders: Group
    holdout: Comparison | None
    files: list[Use]
    measures: str = "This measures whether a file was loaded or read, not whether it was obeyed."


def summarise(project: Project, journal: Iterable[list[Record]]) -> Summary:
    """A conversation counts once it has a prompt."""
    conversations = [records for records in journal if any(r.kind is Kind.PROMPT for r in records)]
    times = [record.time for records in conversations for record in records if record.kind is Kind.PROMPT]
    offers = [one for records in conversations for one in outcomes(records, (Kind.OFFER, Kind.WITHHELD))]
    reminders = [one for records in conversations for one in outcomes(records, (Kind.REMINDER,))]
    loads = Loads(project, conversations)
    shown = [one for one in offers if one.offer.kind is Kind.OFFER]
    offered = Counter(one.offer.path for one in shown)
    followed = Counter(one.offer.path for one in shown if one.read)
    return Summary(
        len(conversations),
        len(times),
        _date(min(times)) if times else None,
        _date(max(times)) if times else None,
        loads.always(),
        loads.never(),
        Group.of(offers, Kind.OFFER),
        Group.of(reminders, Kind.REMINDER),
        compare(offers),
        [
            Use(path, loads.loaded[path], loads.read[path], offered[path], followed[path])
            for path in sorted({*loads.loaded, *loads.read, *offered})
        ],
    )


def _date(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).date().isoformat()
