"""Sum up the whole log. The fields here are those of `stats --format json`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from total_recall_hook.agents.loading import Loading
from total_recall_hook.git.process import split_records
from total_recall_hook.git.repo import STATE_FOLDER, Repo
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.log import AGENT, ConversationLog, EntryKind, LogEntry
from total_recall_hook.snapshots.tree import Texts
from total_recall_hook.stats.offers import HoldoutTrial, OfferCounts, compare, outcomes


@dataclass(frozen=True)
class AlwaysLoaded:
    path: str
    tokens: int
    conversations: int | None
    """In how many the file was seen to load, or None if that cannot be seen."""


@dataclass(frozen=True)
class NeverLoaded:
    path: str
    read: int
    """In how many conversations the agent read the file all the same."""
    conversations: int
    """How many began after the file was added."""


@dataclass(frozen=True)
class FileUsage:
    """In how many conversations each thing happened to one file."""

    path: str
    loaded: int
    read: int
    offered: int
    followed: int


@dataclass(frozen=True)
class UsageSummary:
    conversations: int
    prompts: int
    first: str | None
    last: str | None
    always_loaded: list[AlwaysLoaded]
    never_loaded: list[NeverLoaded]
    offers: OfferCounts
    reminders: OfferCounts
    holdout: HoldoutTrial | None
    files: list[FileUsage]
    measures: str = "This measures whether a file was loaded or read, not whether it was obeyed."


def summarise(project: Project) -> UsageSummary:
    log = ConversationLog(project.repo.common_dir / STATE_FOLDER, for_stats=True)
    conversations = [c for c in log.read_all() if any(entry.kind is EntryKind.PROMPT for entry in c)]
    times = [entry.time for c in conversations for entry in c if entry.kind is EntryKind.PROMPT]
    offers = [one for c in conversations for one in outcomes(c, (EntryKind.OFFER, EntryKind.WITHHELD))]
    reminders = [one for c in conversations for one in outcomes(c, (EntryKind.REMINDER,))]
    loaded = _count_conversations(conversations, EntryKind.LAUNCH, EntryKind.LOAD)
    read = _count_conversations(conversations, EntryKind.READ, EntryKind.SKILL)
    shown = [one for one in offers if one.offer.kind is EntryKind.OFFER]
    offered = Counter(one.offer.path for one in shown)
    followed = Counter(one.offer.path for one in shown if one.read)
    loading = Loading(project.discovery, Texts(project.tree, project.kind))
    always = [
        AlwaysLoaded(file.path, file.tokens, loaded[file.path] or (0 if _is_reported(file.path) else None))
        for file in loading.at_launch(AGENT)
    ]
    unloaded = _loadable(project, loading) - {*loaded, *(row.path for row in always)}
    return UsageSummary(
        conversations=len(conversations),
        prompts=len(times),
        first=_date(min(times)) if times else None,
        last=_date(max(times)) if times else None,
        always_loaded=sorted(always, key=lambda row: (-row.tokens, row.path)),
        never_loaded=_never_loaded(project, unloaded, [c[0].time for c in conversations], read),
        offers=OfferCounts.of(offers, EntryKind.OFFER),
        reminders=OfferCounts.of(reminders, EntryKind.REMINDER),
        holdout=compare(offers),
        files=[
            FileUsage(p, loaded[p], read[p], offered[p], followed[p])
            for p in sorted({*loaded, *read, *offered})
        ],
    )


def _count_conversations(conversations: Sequence[Sequence[LogEntry]], *kinds: EntryKind) -> Counter[str]:
    """Count for each path the conversations that have an entry of these kinds for it."""
    paths = ({entry.path for entry in entries if entry.kind in kinds} for entries in conversations)
    return Counter(path for found in paths for path in found)


def _is_reported(path: str) -> bool:
    """Return whether Claude Code sends an event when it loads this file of its own accord."""
    return path.rpartition("/")[2] != "AGENTS.md"


def _loadable(project: Project, loading: Loading) -> set[str]:
    """Return the rules and `CLAUDE.md` files whose loading by Claude Code would show in the log."""
    entries = loading.inventory.entries(AGENT)
    paths = (e.path for e in entries if e.source.when == "always" and e.is_read and not e.is_specimen)
    return {path for path in paths if _is_reported(path) and not project.discovery.is_orphan(path)}


def _never_loaded(
    project: Project, paths: set[str], starts: list[int], read: Counter[str]
) -> list[NeverLoaded]:
    """Return a row for each of the files that was there at the start of some conversation."""
    added = _times_added(project.repo, min(starts)) if paths and starts else {}
    for path in paths - project.repo.entries.keys():
        added[path] = int((project.root / path).stat().st_mtime)
    rows = (NeverLoaded(p, read[p], sum(start >= added.get(p, 0) for start in starts)) for p in sorted(paths))
    return [row for row in rows if row.conversations]


def _times_added(repo: Repo, since: int) -> dict[str, int]:
    """Return when each file came to this branch, if that was after `since`."""
    query = ("log", "--first-parent", "--no-renames", "--diff-filter=A", "--name-only", "-z")
    output, _ = repo.offline(*query, f"--max-age={since}", "--format=/%ct")
    added: dict[str, int] = {}
    time = 0
    for word in split_records(output):
        if word.startswith("/"):  # No path starts with a slash, so this is a time.
            time = int(word[1:])
        else:
            added.setdefault(word.removeprefix("\n"), time)
    return added


def _date(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).date().isoformat()
