"""All that is specific to Hebrew: normal forms, tokens, numbers and word lists."""
