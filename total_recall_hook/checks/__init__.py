"""What can be wrong with a file. `registry` lists the checks, and `engine` runs them on a `View`."""
