"""Edits of the grab bag: those that bring no subject, and those that do."""

import re
import textwrap

GARDEN = """
## Watering the greenhouse

- Water the tomato seedlings at dawn, so that their leaves are dry before the sun heats the greenhouse.
- Feed the tomato plants with compost once the first flowers open, and mulch the soil to keep it moist.
- Open the greenhouse vents on hot afternoons, or the seedlings wilt and the tomato flowers drop.
- Prune the side shoots of each tomato plant weekly, and tie the stem to a cane as the fruit ripens.
"""
_BULLET = "- Name each stylesheet after its component, and keep its CSS selectors one class deep.\n"
_TABLE = "| CSS token | colour |\n|---|---|\n| `--surface` | page background |\n| `--ink` | body text |\n\n"
_PARAGRAPH = (
    "A stylesheet is read far more often than it is written, so keep each CSS rule short, group the layout "
    "properties before the colours, and delete any selector that no page uses. Check new styles in the dark "
    "theme and at the narrowest mobile width, and compare the spacing with the design tokens.\n\n"
)
_REWORDED = """## Containers

- Refer to base images through their digests, and use a two-stage Docker build.
- No container may start as root, and each one needs a health check.
- For the sake of cached layers, a Dockerfile takes in the lock file first and the sources later.

"""


def _reordered(text):
    head, *sections = re.split(r"(?m)^(?=## )", f"{text}\n")
    return head + "".join(reversed(sections))


def _rewrapped(text):
    return "".join(textwrap.fill(line, 40, subsequent_indent="  ") + "\n" for line in text.splitlines())


INNOCENT = {
    "bullet": lambda text: text.replace("- Lay out", f"{_BULLET}- Lay out"),
    "table": lambda text: text.replace("## Docker", f"{_TABLE}## Docker"),
    "paragraph": lambda text: text.replace("## Docker", f"{_PARAGRAPH}## Docker"),
    "rewrap": _rewrapped,
    "reorder": _reordered,
    "heading": lambda text: text.replace("## Stylesheets", "## Look and feel"),
    "reworded": lambda text: re.sub(r"(?s)## Docker.*?(?=## )", _REWORDED, text),
}
GUILTY = {
    "appended": lambda text: text + GARDEN,
    "inserted": lambda text: text.replace("\n## Docker", f"{GARDEN}\n## Docker"),
    "rewrapped too": lambda text: _rewrapped(text + GARDEN),
    "in place of another": lambda text: re.sub(r"(?s)\n## Docker.*?(?=\n## )", GARDEN, text),
}
innocent, guilty = INNOCENT["bullet"], GUILTY["appended"]
