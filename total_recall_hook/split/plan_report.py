"""Show a project's plan as text or as JSON."""

from total_recall_hook.split.planning import GUESS, Plan, Step
from total_recall_hook.split.report import show_tokens
from total_recall_hook.store.encoding import Json
from total_recall_hook.terminal import Styled, count, listing, say, say_table
from total_recall_hook.text.subjects import ranges


def show_plan(plan: Plan, *, applied: bool) -> None:
    if plan.steps:
        say(f"{'Took' if applied else 'Would take'} {count(len(plan.steps), 'step')}, largest saving first:")
    else:
        say("Found nothing that can safely be cut from the always-loaded text.")
    for number, (saving, destination, _) in enumerate(plan.steps, 1):
        say()
        say(f"{number}. ", Styled(_sentence(saving.action), bold=True))
        place = f" It goes to {destination}." if destination else ""
        say(f"   Saves about {count(saving.tokens, 'token')}.{place} {_sentence(saving.reason)}")
    named = {path for step in plan.steps for path in (step.saving.path, step.destination)}
    if others := sorted({rewrite.path for rewrite in plan.rewrites} - named):
        say()
        say(f"Links to the moved text, or its accepted findings, are updated in {listing(others, 'and')}.")
    if guesses := [step.saving for step in plan.held if step.obstacle == GUESS]:
        say()
        say("These scopes are guesses. Check them, and add --with-scopes to write them:")
        say_table([(count(each.tokens, "token"), _sentence(each.action)) for each in guesses], indent=2)
    for saving, _, obstacle in plan.held:
        if obstacle != GUESS:
            say()
            say(f"The plan does not {saving.action}. {_sentence(obstacle or '')}")
    if plan.steps:
        show_tokens(plan.tokens)


def plan_json(plan: Plan, *, applied: bool) -> Json:
    return {
        "steps": list(map(_step_json, plan.steps)),
        "held_steps": list(map(_step_json, plan.held)),
        "tokens": [change._asdict() for change in plan.tokens],
        "can_apply": bool(plan.steps),
        "applied": applied,
        "written": sorted({rewrite.path for rewrite in plan.rewrites}) if applied else [],
    }


def _step_json(step: Step) -> Json:
    saving = step.saving
    return {
        "kind": saving.kind,
        "path": saving.path,
        "tokens": saving.tokens,
        "scope": saving.patterns,
        "title": saving.section and saving.section.name,
        "lines": saving.section and ranges(saving.section.lines),
        "to": step.destination or None,
        "reason": step.obstacle or saving.reason,
    }


def _sentence(words: str) -> str:
    is_path = "/" in words.partition(" ")[0]
    return f"{words if is_path else words[:1].upper() + words[1:]}{'' if words.endswith('.') else '.'}"
