"""Everything that builds and measures a pipeline."""
