"""Ask the hook manager itself whether it would run our entry. Its settings are too many to second-guess.

The real manager runs a copy of the config that has our entry alone, with a stand-in for its command. Git's
hook script is only read, for how to find the manager. So no hook or line of the user's runs, and no file of
theirs is stashed or changed.

A trial raises RecallError on evidence that the hook will not run, and UnsureError if it cannot tell. A
miss is evidence only if a control, with none of the user's settings, does reach the stand-in.
"""
