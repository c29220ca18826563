"""Find the files that bear on a prompt, on request (`search`) or inside Claude Code (`automatic`)."""
