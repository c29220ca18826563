"""From the readers' results to a verdict on each file, by the thresholds, the baseline and its history."""
