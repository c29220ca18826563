"""Words: how they are split, compared and put in the singular."""
