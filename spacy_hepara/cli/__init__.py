"""The hepara command."""
