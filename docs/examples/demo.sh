#!/bin/sh
# Real commits in a scratch repository, which is deleted afterwards. `make demo` runs this.
set -eu

examples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Your own git settings, such as a hooks folder or commit signing, stay out of it.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
git init --quiet --initial-branch=main
git config user.name Demo
git config user.email demo@example.com

step() { printf '\n== %s\n' "$1"; }
run() {
  printf '\n$'
  for word; do
    case $word in *" "*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac
  done
  echo
  "$@" 2>&1
}
stopped() {
  if run "$@"; then
    echo "That commit should have been stopped." >&2
    exit 1
  fi
}
add_rule() {
  cp "$examples/$1" .claude/rules/
  run git add ".claude/rules/$1"
}

step "A repository with two rules adopts the hook. The first run downloads the model."
mkdir -p .claude/rules
cp "$examples/logging.md" "$examples/accessibility.md" .claude/rules/
git add .
git commit --quiet --message "Add two rules"
run total-recall init
run git commit --quiet --message "Adopt total-recall"

step "A rule on one subject passes, and the same commit holds its trigger."
add_rule migrations.md
run git commit --quiet --message "Add the migration rule"
run git show --stat --format=%s
run total-recall list migrations

step "A rule on four subjects is stopped."
add_rule misc.md
stopped git commit --quiet --message "Add general notes"

step "split moves the other subjects to files of their own, and the commit goes through."
run total-recall split .claude/rules/misc.md --apply
run git add .claude/rules
run git commit --quiet --message "Add the notes, one subject a file"
run total-recall list

step "A commit that moves a file which a rule names is stopped, and lint --fix follows the move."
mkdir -p src/api src/net
echo 'export const log = console.log;' >src/api/logger.ts
echo '- Get the logger from `src/api/logger.ts`.' >>.claude/rules/logging.md
git add .
git commit --quiet --message "Add the logger" 2>/dev/null
run git mv src/api/logger.ts src/net/logger.ts
stopped git commit --quiet --message "Move the logger"
run total-recall lint --fix
run git commit --quiet --all --message "Move the logger"

step "A commit that renames a function and changes a version is told of the lines that it makes untrue."
mkdir app
printf 'def hash_password(password):\n    return argon2(password, rounds=3)\n' >app/crypto.py
echo '3.12' >.python-version
printf '# Accounts\n\n- The service runs on Python 3.12.\n- Store passwords with `hash_password`.\n' >CLAUDE.md
git add .
git commit --quiet --message "Add the hasher" 2>/dev/null
printf 'def derive_key(password):\n    return argon2(password, rounds=3)\n' >app/crypto.py
echo '3.14' >.python-version
run git commit --quiet --all --message "Rename the hasher, and move to Python 3.14"
run total-recall lint --fix
run git commit --quiet --all --message "Update the instructions"

step "A commit that changes an instruction is told of the copy that it missed."
twin='- Keep production logs for 30 days, and then delete them.'
printf '# Shop\n\n## Logging\n\n%s\n' "$twin" >AGENTS.md
echo "$twin" >>.claude/rules/logging.md
git add .
git commit --quiet --message "Say how long logs are kept" 2>/dev/null
edited=$(sed 's/30 days/90 days/' .claude/rules/logging.md)
echo "$edited" >.claude/rules/logging.md
run git commit --quiet --all --message "Keep logs longer"
run total-recall check --strict

step "A plan scopes the rules that only some work needs, and each conversation gets shorter."
mkdir -p db/migrations web/pages
echo 'CREATE TABLE orders (id bigint);' >db/migrations/001_orders.sql
echo 'export const Home = () => <main />;' >web/pages/home.tsx
echo 'main { display: grid; }' >web/pages/home.css
git add .
git commit --quiet --message "Add the schema and the first page" 2>/dev/null
run total-recall split --by-scope --with-scopes --apply
run git commit --quiet --all --message "Scope the rules"
run total-recall context --agent claude
