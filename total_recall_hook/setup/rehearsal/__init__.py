"""Ask the hook manager itself whether it would run our entry. Its settings are too many to second-guess.

Git's real hook starts the real manager, but on a copy of the config that has our entry alone, with an `echo`
for its command. So no hook of the user's runs, and no file of theirs is stashed or changed.
"""
