"""The jobs: dedup, search, stream, summarize, thesaurus."""
