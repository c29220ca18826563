"""The two files that `init` writes for people to read and edit."""

CONFIG = """\
# Settings for total-recall. Every key is optional.

# Who reads the files: local needs no key; haiku, sonnet and opus are paid.
readers: [local]

# Below `warn` a rule gets a warning. Below `fail` it stops the commit.
thresholds:
  warn: 0.8
  fail: 0.6

# Files to add to those that are found, or to leave out, as in .gitignore.
# include: ["handbook/**/*.md"]
# exclude: ["docs/api/**"]

# With false, the hook only gates: it writes no store and no index.
store: true

# Any code that `total-recall lint --help` lists: off, note, warning or error.
checks:
  dead-reference: warning
"""

CONFIG_OF_0_1 = CONFIG.partition("\n# Any code")[0]
"""The config as release 0.1 wrote it, which `init --undo` removes too."""

RULE_PATH = ".claude/rules/recall-index.md"
# This is the rule as release 0.1 wrote it, which `init` updates and `init --undo` removes.
RULE_OF_0_1 = """\
# Recall index lookup

The recall index, `.claude/recall-index.json`, maps keywords to this project's rule and doc files.

- Look keywords up in the recall index before you search for a rule or reread one.
- Never read the whole index. Look up one lowercase, singular keyword at a time:
  `grep -A 8 '"keyword": {' .claude/recall-index.json`.
- A keyword's index entry gives its files and a trigger phrase. If the phrase recalls the rule, carry on.
  For exact details, read the file that the entry names.
- The index lists keywords by model. Prefer the entry under your own model, then another Claude model's,
  then `local`.
- The recall index is generated on commit, so never edit it.
"""
RULE = (
    RULE_OF_0_1
    + """\
- If the index lacks a keyword, look it up in the headings: `git grep -inE '^#+ .*keyword' '*.md' '*.mdc'`.
  To look it up by meaning, run `total-recall recall "keyword"`. Both give the lines to read.
"""
)
