"""The step that every job shares: analyse each text once, and find a few candidates for it."""
