"""The `left-behind` check: an edit to an instruction missed its twin."""
