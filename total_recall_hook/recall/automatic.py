"""Automatic recall: what the agent lacks for a prompt, and what it lost in a compaction."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from total_recall_hook.agents.kinds import is_instruction
from total_recall_hook.agents.loading import Loading
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.events import Event
from total_recall_hook.recall.memory import AGENT, Known, Memory
from total_recall_hook.recall.search import Library
from total_recall_hook.recall.session import Journal, Kind, Record, fingerprint
from total_recall_hook.recall.triggers import DEFAULT_MODEL
from total_recall_hook.snapshots.texts import Texts
from total_recall_hook.terminal import printable

_PATIENCE_SECONDS = 0.5

# Worded as facts, since Claude may take an order from a hook for an injection.
_ON_PROMPT = "Files that may bear on this prompt:"
_ON_COMPACTION = "Rules loaded before compaction:"


class Conversation:
    """`offer` and `remind` give the context to add, which is empty if there is nothing to say."""

    def __init__(self, project: Project, journal: Journal, event: Event) -> None:
        self._project, self._journal, self._event = project, journal, event
        self._settings = project.config.recall
        self._texts = Texts(project.tree, project.kind)
        self._memory = Memory(record for record in journal.read(event.session) if record.agent == event.agent)

    def offer(self, prompt: str) -> str:
        library = Library(self._project, GeneratedFiles(self._project).store, DEFAULT_MODEL)
        if not (matches := library.search(prompt, _PATIENCE_SECONDS)):
            return ""
        known, news, wordings = self._known(), {}, {}
        for path, phrase, places in matches:
            news[path] = [place for place in places if known.learn(path, place.lines)]
            if news[path]:
                wordings[path] = ", ".join((f"{path}: {phrase}", *map(str, news[path]))), f"{path}: {phrase}"
        # The draw comes last, so that nothing else differs between the two groups.
        lines = self._fitting(_ON_PROMPT, wordings)
        offers = [self._drawn(Record(Kind.OFFER, path, new.lines)) for path in lines for new in news[path]]
        return self._tell(_ON_PROMPT, lines, offers)

    def remind(self) -> str:
        """Latest first. A page of the docs counts only if recall had offered it."""
        project, memory = self._project, self._memory
        lost = dict.fromkeys(
            path
            for kind, path, *_ in reversed(memory.lost)
            if not project.discovery.is_orphan(path)
            and (kind is Kind.LOAD or path in memory.offered or is_instruction(path, project.kind(path)))
        )
        known = self._known()
        paths = [path for path in lost if known.learn(path, None)]
        triggers = Library(project, GeneratedFiles(project).store, DEFAULT_MODEL, paths).triggers
        wordings = {
            path: [f"{path}: {triggers[path].phrase}" if path in triggers else path] for path in paths
        }
        lines = self._fitting(_ON_COMPACTION, wordings)
        return self._tell(_ON_COMPACTION, lines, [Record(Kind.REMINDER, path) for path in lines])

    def _known(self) -> Known:
        """What loads at launch is worked out, since no event reports an `AGENTS.md`."""
        project = self._project
        loading = Loading(project.discovery, self._texts)
        always = loading.at_launch(AGENT, self._memory.folder or ".")
        held = filter(self._still_fits, self._memory.held)
        return Known(self._texts, [*(Record(Kind.LAUNCH, file.path) for file in always), *held])

    def _still_fits(self, record: Record) -> bool:
        """Once a file is edited, the lines of an earlier record may hold other text."""
        with suppress(OSError):
            return not record.lines or int((self._project.root / record.path).stat().st_mtime) <= record.time
        return False

    def _drawn(self, offer: Record) -> Record:
        """By a hash of the session's random id and the path, so a file stays in one group throughout."""
        share = self._settings.holdout if self._settings.log else 0.0
        lot = fingerprint(f"{self._event.session} {offer.path}")
        withheld = int(lot, 16) < share * 16 ** len(lot)
        return offer._replace(kind=Kind.WITHHELD if withheld else Kind.OFFER, holdout=share)

    def _fitting(self, heading: str, wordings: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """A line for as many paths as the budget allows, each in the first of its wordings that fits."""
        room, fitting = self._settings.budget - len(heading), {}
        for path, texts in wordings.items():
            lines = (f"\n- {printable(text)}" for text in texts)
            if line := next((line for line in lines if len(line) <= room), ""):
                fitting[path] = line
                room -= len(line)
        return fitting

    def _tell(self, heading: str, lines: Mapping[str, str], records: Sequence[Record]) -> str:
        self._journal.add(self._event.session, (one._replace(agent=self._event.agent) for one in records))
        withheld = {record.path for record in records if record.kind is Kind.WITHHELD}
        shown = "".join(line for path, line in lines.items() if path not in withheld)
        return shown and heading + shown
