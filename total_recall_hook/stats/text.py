"""Print the summary in words, with the count that each figure rests on."""

from collections.abc import Sequence

from total_recall_hook.config.settings import RecallSettings
from total_recall_hook.stats.offers import MIN_OFFERS, HoldoutTrial, OfferCounts
from total_recall_hook.stats.summary import UsageSummary
from total_recall_hook.terminal import Part, Styled, count, say, say_table

_ROWS = 10
_FEW_CONVERSATIONS = 20
"""So many conversations still have a 5% chance of missing a rule that one task in seven needs."""


def show(summary: UsageSummary, settings: RecallSettings) -> None:
    days = summary.first if summary.first == summary.last else f"{summary.first} to {summary.last}"
    say(f"{count(summary.conversations, 'conversation')}, {count(summary.prompts, 'prompt')}, {days}.")
    _show_always_loaded(summary)
    _show_never_loaded(summary)
    _show_offers(summary, settings)
    if summary.holdout:
        _show_holdout(summary.holdout)
    say()
    say(Styled(summary.measures, dim=True))


def _show_always_loaded(summary: UsageSummary) -> None:
    rows, total = summary.always_loaded, summary.conversations
    if not rows:
        return _title("Always loaded", "nothing.")
    each = sum(row.tokens for row in rows)
    spent = sum(row.tokens * (total if row.conversations is None else row.conversations) for row in rows)
    _title("Always loaded", f"about {count(each, 'token')} a conversation. The log accounts for {spent:,}.")
    notes = {None: "Claude Code does not report it", total: ""}
    width, table = len(f"{rows[0].tokens:,}"), []
    for row in rows:
        note = notes.get(row.conversations, f"seen in {row.conversations} of {total}")
        table.append((f"{row.tokens:{width},}", row.path, Styled(note, dim=True)))
    return _table(table)


def _show_never_loaded(summary: UsageSummary) -> None:
    rows, total = summary.never_loaded, summary.conversations
    if not rows:
        return _title("Never loaded", "none.")
    doubt = " So few conversations can miss a rule that is in use." if total < _FEW_CONVERSATIONS else ""
    _title("Never loaded", f"{count(len(rows), 'file')}.{doubt}")
    table = []
    for row in rows:
        recent = f"added before the last {count(row.conversations, 'conversation')}"
        notes = (recent if row.conversations < total else "", f"read in {row.read}" if row.read else "")
        table.append((row.path, Styled(", ".join(filter(None, notes)), dim=True)))
    return _table(table)


def _show_offers(summary: UsageSummary, settings: RecallSettings) -> None:
    if summary.offers.files:
        _title("Offered", f"{_describe(summary.offers)}.")
        offered = sorted((use for use in summary.files if use.offered), key=lambda use: -use.offered)
        _table([(use.path, f"{use.followed} of {use.offered} read") for use in offered])
    else:
        _title("Offered", "nothing." if settings.auto else "nothing. Set `auto: true` under `recall`.")
    if summary.reminders.files:
        _title("Named after a compaction", f"{_describe(summary.reminders)}.")


def _show_holdout(trial: HoldoutTrial) -> None:
    others = (
        f" It leaves out {count(trial.left_out, 'offer')} from another setting." if trial.left_out else ""
    )
    _title("Holdout", f"each offer had a chance of {trial.share * 100:g}% to be withheld.{others}")
    say_table([("offered", _describe(trial.offered)), ("withheld", _describe(trial.withheld))], indent=2)
    if trial.difference is None or trial.interval is None:
        return say(f"  Too few to compare: each group needs {MIN_OFFERS}.")
    low, high = trial.interval
    points = f"{trial.difference * 100:+.0f} points (95% interval {low * 100:+.0f} to {high * 100:+.0f})"
    if low <= 0 <= high:
        return say(f"  The difference could be chance: {points}.")
    return say(f"  An offer made a read {'more' if low > 0 else 'less'} likely: {points}.")


def _describe(group: OfferCounts) -> str:
    """Say how many were read. A handful gets no percentage, which would look surer than it is."""
    rate = f" ({group.read / group.files:.0%})" if group.files >= MIN_OFFERS else ""
    loaded = f", {group.loaded:,} more loaded by scope" if group.loaded else ""
    return f"{group.read:,} of {group.files:,} read{rate}{loaded}"


def _title(title: str, text: str) -> None:
    say()
    say(Styled(title, bold=True), f": {text}")


def _table(rows: Sequence[Sequence[Part]]) -> None:
    say_table(rows[:_ROWS], indent=2)
    if len(rows) > _ROWS:
        say(Styled(f"  and {len(rows) - _ROWS:,} more, which --format json lists", dim=True))
