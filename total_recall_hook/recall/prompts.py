"""A prompt as the requests that it may hold."""

import re
import unicodedata

_MAX_PROMPT = 1000
_PARTS_AT_EACH_END = 3
_SENTENCE_END = re.compile(r"\n|(?<=[.?!;])\s")
_JOINT = re.compile(r"(?i),? (?:and (?:also |then )?|then |also )")
_SHORTEST_PART = 3
"""In words."""


def queries(prompt: str) -> list[str]:
    """The prompt, then its first and last clauses: a request comes before or after what was pasted."""
    prompt = prompt.strip().encode(errors="replace").decode()
    if not any(map(str.isalpha, prompt)):
        return []
    head, tail = prompt[:_MAX_PROMPT], prompt[-_MAX_PROMPT:]
    parts = *_parts(head)[:_PARTS_AT_EACH_END], *_parts(tail)[-_PARTS_AT_EACH_END:]
    return list(dict.fromkeys((head, *parts)))


def is_latin(text: str) -> bool:
    letters = [unicodedata.name(character, "") for character in text if character.isalpha()]
    return 4 * sum("LATIN" in name for name in letters) >= 3 * len(letters)


def _parts(text: str) -> list[str]:
    """A sentence is cut only where both sides are long enough to be a request."""
    parts = []
    for sentence in filter(_can_stand, _SENTENCE_END.split(text)):
        start = 0
        for joint in _JOINT.finditer(sentence):
            if _can_stand(sentence[start : joint.start()]) and _can_stand(sentence[joint.end() :]):
                parts.append(sentence[start : joint.start()])
                start = joint.end()
        parts.append(sentence[start:])
    return parts


def _can_stand(text: str) -> bool:
    return len(text.split()) >= _SHORTEST_PART
