"""Automatic recall: name what the agent lacks for a prompt, and what it lost in a compaction."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from total_recall_hook.agents.kinds import is_instruction
from total_recall_hook.agents.loading import Loading
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.events import HookEvent
from total_recall_hook.recall.log import AGENT, ConversationLog, EntryKind, LogEntry, short_hash
from total_recall_hook.recall.search import SearchableFiles
from total_recall_hook.snapshots.tree import Texts
from total_recall_hook.terminal import printable

_TIME_BUDGET_S = 0.5
_KNOWN_SHARE = 0.9
"""The agent is taken to have a text once it has this share of its characters."""
_RELOADED_AFTER_COMPACTION = (EntryKind.LAUNCH, EntryKind.SKILL)

# These are worded as facts, since Claude may take an order from a hook for an injection.
_ON_PROMPT = "Files that may bear on this prompt:"
_ON_COMPACTION = "Rules loaded before compaction:"


class _AgentContext:
    """What an agent has in its context, and what a compaction took from it, according to the log."""

    def __init__(self, entries: Sequence[LogEntry]) -> None:
        self.launch_folder = next((e.path for e in entries if e.kind is EntryKind.PROMPT and e.path), ".")
        self.ever_offered = {entry.path for entry in entries if entry.kind is EntryKind.OFFER}
        self.present: list[LogEntry] = []
        """What it has, or has been told of."""
        self.lost: list[LogEntry] = []
        """What the last compaction took, oldest first."""
        compacting_from = None
        for entry in entries:
            match entry.kind:
                case EntryKind.PROMPT:
                    compacting_from = None
                case EntryKind.COMPACTING:
                    compacting_from = len(self.present)
                case EntryKind.COMPACTED:
                    self._compact(len(self.present) if compacting_from is None else compacting_from)
                    compacting_from = None
                case EntryKind.CLEARED:
                    self.present = [e for e in self.present if e.kind is EntryKind.LAUNCH]
                    compacting_from = None
                case EntryKind.REMINDER:
                    pass  # It gave only a name, so a prompt may still call for one of the file's sections.
                case _:
                    self.present.append(entry)

    def _compact(self, start: int) -> None:
        """Drop the entries before `start`. Later ones were loaded during the compaction, and outlast it."""
        old, new = self.present[:start], self.present[start:]
        self.present = [entry for entry in old if entry.kind in _RELOADED_AFTER_COMPACTION] + new
        kept = {entry.path for entry in self.present}
        self.lost = [e for e in old if e.kind in (EntryKind.LOAD, EntryKind.READ) and e.path not in kept]


class AutomaticRecall:
    """`offer` and `remind` return the context to add, which is empty if there is nothing to say."""

    def __init__(self, project: Project, log: ConversationLog, event: HookEvent) -> None:
        self._project, self._log, self._event = project, log, event
        self._settings = project.config.recall
        self._texts = Texts(project.tree, project.kind)
        self._loading = Loading(project.discovery, self._texts)
        self._context = _AgentContext([e for e in log.read(event.session) if e.agent == event.agent])

    def offer(self, prompt: str) -> str:
        """Name the sections that match a prompt and that the agent does not have."""
        matches = SearchableFiles(self._project).search(prompt, _TIME_BUDGET_S)
        if not matches:
            return ""
        known, new, wordings = self._known_lines(), {}, {}
        for path, phrase, sections in matches:
            new[path] = [section for section in sections if self._learn(known, path, section.lines)]
            if new[path]:
                short = f"{path}: {phrase}"
                wordings[path] = ", ".join([short, *map(str, new[path])]), short
        lines = self._within_budget(_ON_PROMPT, wordings)
        # The holdout is drawn last, so that nothing else differs between its two groups.
        offers = [self._offer_or_withhold(path, section.lines) for path in lines for section in new[path]]
        return self._log_and_join(_ON_PROMPT, lines, offers)

    def remind(self) -> str:
        """Name the files lost in a compaction, latest first. A doc counts only if recall had offered it."""
        project, context = self._project, self._context
        lost = dict.fromkeys(
            path
            for kind, path, *_ in reversed(context.lost)
            if not project.discovery.is_orphan(path)
            if kind is EntryKind.LOAD
            or path in context.ever_offered
            or is_instruction(path, project.kind(path))
        )
        known = self._known_lines()
        paths = [path for path in lost if self._learn(known, path, None)]
        triggers = SearchableFiles(project, among=paths).triggers
        wordings = {p: [f"{p}: {triggers[p].phrase}" if p in triggers else p] for p in paths}
        lines = self._within_budget(_ON_COMPACTION, wordings)
        return self._log_and_join(
            _ON_COMPACTION, lines, [LogEntry(EntryKind.REMINDER, path) for path in lines]
        )

    def _known_lines(self) -> set[str]:
        """Return the lines that the agent has. They go by text, so a copy of a loaded rule is known too."""
        # What loads at launch is worked out, since no event reports an `AGENTS.md`.
        spans = {(entry.path, entry.lines) for entry in self._context.present if self._is_current(entry)}
        spans |= {(file.path, None) for file in self._loading.at_launch(AGENT, self._context.launch_folder)}
        self._texts.get({path for path, _ in spans})  # Reading them all at once runs git only once.
        return {line for path, span in spans for line in self._lines(path, span)}

    def _is_current(self, entry: LogEntry) -> bool:
        """Return whether an entry's lines still hold the same text, as they may not after an edit."""
        with suppress(OSError):
            return not entry.lines or int((self._project.root / entry.path).stat().st_mtime) <= entry.time
        return False

    def _learn(self, known: set[str], path: str, span: tuple[int, int] | None) -> bool:
        """Add some lines of a file to the `known` lines, and return whether they were new."""
        lines = self._lines(path, span)
        known_size = sum(len(line) for line in lines if line in known)
        known.update(lines)
        return known_size < _KNOWN_SHARE * sum(map(len, lines))

    def _lines(self, path: str, span: tuple[int, int] | None) -> list[str]:
        """Return lines without what differs between copies: front matter, and heading and list marks."""
        document = self._texts.one(path)
        if document is None:
            return []
        first, last = span or (1, len(document.lines))
        skipped = self._loading.inventory.header(document).stripped_lines
        return [line.strip(" \t#*-") for line in document.lines[max(first - 1, skipped) : last]]

    def _offer_or_withhold(self, path: str, span: tuple[int, int]) -> LogEntry:
        """Draw by a hash of the session's random id and the path, so that a file stays in one group."""
        share = self._settings.holdout if self._settings.log else 0.0
        lot = short_hash(f"{self._event.session} {path}")
        is_withheld = int(lot, 16) < share * 16 ** len(lot)
        return LogEntry(EntryKind.WITHHELD if is_withheld else EntryKind.OFFER, path, span, share)

    def _within_budget(self, heading: str, wordings: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """Return a line for as many paths as the budget allows, each in its first wording that fits."""
        room, lines = self._settings.budget - len(heading), {}
        for path, texts in wordings.items():
            for line in (f"\n- {printable(text)}" for text in texts):
                if len(line) <= room:
                    lines[path] = line
                    room -= len(line)
                    break
        return lines

    def _log_and_join(self, heading: str, lines: Mapping[str, str], entries: Sequence[LogEntry]) -> str:
        self._log.add(self._event.session, (entry._replace(agent=self._event.agent) for entry in entries))
        withheld = {entry.path for entry in entries if entry.kind is EntryKind.WITHHELD}
        shown = "".join(line for path, line in lines.items() if path not in withheld)
        return heading + shown if shown else ""
