"""Word vectors: the ranking loss, a teacher, word lists, and the n-gram table that holds the result."""
