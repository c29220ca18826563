"""What the project's code defines and declares, now and in its history."""
