"""Building a corpus of pairs: feeds, mining, labels and agreement."""
