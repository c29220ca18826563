# Hands a Claude Code event to `total-recall claude-hook`, unless a glance shows that it has no use for it.
# These hooks run in every project and after every read, and most runs should not pay for starting Python.
# The glance errs towards passing the event on. The command reads the config properly.
#
#   sh forward.sh [log|read] < event.json
#
# log:  the event matters only to the log.
# read: it matters only if its file is Markdown or has a stored trigger.

keys='auto|log|holdout'
[ "$1" = log ] && keys='log|holdout'

find_root() {
    cd -P . || return
    root=$PWD
    # One of the keys, outside a comment, with a value other than false, no, null or off.
    turned_on="^ *([^ #].*)?($keys)[\"' ]*:[\"' ]*([^\"' fno]|on|\$)"
    until [ -f "$root/.total-recall.yaml" ] && LC_ALL=C grep -Eiq "$turned_on" "$root/.total-recall.yaml"; do
        case $root in */*) root=${root%/*} ;; *) return 1 ;; esac
    done
}

may_be_a_rule() {
    # A quote within a JSON string has a backslash before it, so a file's content cannot match.
    name=$(printf %s "$event" | LC_ALL=C grep -Eo '"file_path" *: *"([^"\\]|\\.)*')
    name=${name##*[/\\\"]}
    case $name in
        *.[mM][dD] | *.[mM][dD][cCxX]) ;;
        *) grep -qsF -e "/$name\"" -e "\"$name\"" "$root/.claude/triggers.json" ;;
    esac
}

if ! find_root; then
    cat >/dev/null # Or Claude Code would write to a closed pipe.
    exit 0
fi
event=$(cat)
if [ "$1" != read ] || may_be_a_rule; then
    # Half a reply from a command that died must not reach Claude.
    reply=$(printf %s "$event" | total-recall claude-hook) && printf %s "$reply"
fi
exit 0
