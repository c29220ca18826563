"""What a heading says of its section: its name, and whether that is a subject of its own."""

import re

from total_recall_hook.text.vocabulary import AGENT_NAMES, FILLER, TECHNOLOGIES, WEAK
from total_recall_hook.text.words import MAX_PHRASE_WORDS, terms

_NUMBER = re.compile(
    r"^\W*+(?:(?:step|phase|part|section|rule) \d++[.:)]?|\d{1,2}(?:\.\d++)*+[.:)]"
    r"|\d{1,2}(?:\.\d++)++(?! (?-i:[a-z]))|[IVX]{1,4}\.)[\s\u2013\u2014-]++",
    re.IGNORECASE,
)
_REMARK = re.compile(r"\s*+[(\uff08][^()]*+[)\uff09]|\s[\u2013\u2014-]\s.*")


def roots(text: str) -> set[str]:
    """Return the stems of a text's meaningful words, so that "Testing" matches "unit tests"."""
    key_words = set(terms(text.replace("-", " "))) - FILLER - {"claude", "agent", "code"}
    return {re.sub(r"(\w)\1$", r"\1", re.sub(r"(?<=\w{3})(?:ing|e)$", "", term)) for term in key_words}


_VAGUE = roots(
    " ".join(AGENT_NAMES)
    + """ about advice antipattern anti approach assorted background caveat checklist consideration
    content dos donts fact faq further goal gotcha help idea info information issue known learned learning
    lesson link list misc mistake next notes philosophy pitfall policy purpose quirk reading related
    reminder requirement resource see specific table todo warning pattern available detailed essential
    orientation"""
)
_IN_ANY_OVERVIEW = _VAGUE | roots(
    " ".join(WEAK)
    + """ action behavior behaviour codebase performance component concept config configuration constraint
    cross cutting decision dependency design dev developer development doc documentation entry environment
    error expectation feature flow format formatting framework function handling implementation import
    individual language level lint linting local maintainability maintenance management model module
    monorepo naming output package path preference priority process product quality repo repository
    response safety scope script security service source state status style system tech technical
    technology validation verification wide workflow workspace"""
)
_PROJECT_WIDE = roots(
    """architecture authoring awareness boundary build capability command communication continuity
    directory folder index layout map memory mode organisation organization persona plan planning
    prerequisite protocol quickstart responsibility role session setup skill stack started structure task
    tool tooling"""
)
"""A heading with one of these is about the whole project, or about how the agent is to behave."""
_TASKS = roots(
    " ".join(TECHNOLOGIES)
    + """ accessibility adding api auth authentication backend benchmark billing ci commit creating
    database debugging deploy deployment endpoint frontend i18n localization logging migration
    observability payment pr publishing pull release review schema sdk stylesheet test translation
    troubleshooting ui versioning"""
)
_CONCERNS = roots("dependency documentation performance safety security")
"""These apply to all work, so an overview keeps them. Among rules, each usually has its own file."""
_STANDARDS = frozenset(("philosophy", "principle", "quality", "rule", "standard", "style"))
_HOW_TO = re.compile(r"(?:adding|creating|how to add|how to create) ", re.IGNORECASE)
_PLACE = re.compile(r"\(`?[\w.-]++/[\w.*/-]*+`?\)")
_ALARM = re.compile(r"\b(?:critical|mandatory|non-negotiable)\b|[\u26a0\u26d4\U0001f6a8]", re.IGNORECASE)
_URGENT = re.compile(
    rf"{_ALARM.pattern}|\b(?:always|never|must|important|required|every|essential|forbidden|hard|strict|golden"
    r"|first|before|do not|don't|overview|gotchas?|pitfalls?)\b"
    r"|^\W*+(?:prefer|avoid|keep|use(?! cases)) ",
    re.IGNORECASE,
)


def is_numbered(heading: str) -> bool:
    return bool(_NUMBER.match(heading))


def unnumbered(heading: str) -> str:
    return _NUMBER.sub("", heading)


def has_remark(heading: str) -> bool:
    return bool(_REMARK.search(heading))


def name_of(heading: str) -> str:
    """Return a heading without its number, its emoji and any remark in brackets or after a dash."""
    name = re.sub(r"^[^\w.@]+|[^\w+#]+$", "", _REMARK.sub("", unnumbered(heading)))
    return name or heading


def subject_of(heading: str) -> set[str]:
    """Return the stems that name a heading's subject. "Notes" and "Common pitfalls" have none."""
    return {root for root in roots(name_of(heading)) - _VAGUE if not root.isdigit()}


def topic_of(heading: str) -> set[str]:
    """Return the stems of a heading's subject, without those that any project's overview has."""
    return subject_of(heading) - (_IN_ANY_OVERVIEW - _TASKS) - _PROJECT_WIDE


def tasks_of(heading: str) -> set[str]:
    """Return the stems of the tasks that a section is for, or none if it applies to all work."""
    is_project_wide = "agent" in terms(heading) or roots(name_of(heading)) & _PROJECT_WIDE
    return set() if is_urgent(heading) or (is_project_wide and not is_how_to(heading)) else topic_of(heading)


def names_a_task(heading: str) -> bool:
    """Return whether a heading names a kind of work that most projects have, such as testing."""
    return not _TASKS.isdisjoint(tasks_of(heading))


def joint_name(one: str, other: str) -> str:
    """Return a short name that covers two headings, such as "Versioning and Release", or ""."""
    halves = []
    for heading in (one, other):
        key_words = [word for word in name_of(heading).split() if topic_of(word)]
        tasks = [word for word in key_words if names_a_task(word)]
        halves.append(tasks[:1] or key_words)
    first, second = halves
    if not first or not second or len(first + second) >= MAX_PHRASE_WORDS or topic_of(one) & topic_of(other):
        return ""
    return " ".join([*first, "and", *second])


def is_how_to(heading: str) -> bool:
    return bool(_HOW_TO.match(name_of(heading)))


def names_a_place(heading: str) -> bool:
    """Return whether a heading gives a folder, as "Audio engine (src/audio/)" does."""
    return bool(_PLACE.search(heading) and tasks_of(heading))


def could_name_a_rule(heading: str) -> bool:
    return bool(tasks_of(heading) or subject_of(heading) & _CONCERNS)


def sets_standards(heading: str) -> bool:
    """Return whether a section applies to all work, whatever its subsections are about."""
    return is_urgent(heading) or not _STANDARDS.isdisjoint(terms(heading))


def is_urgent(heading: str) -> bool:
    return bool(_URGENT.search(heading))


def is_alarming(heading: str) -> bool:
    """Return whether the author has marked a heading as not to be missed."""
    return bool(_ALARM.search(heading))
