"""The minimal tree match: arrays in, arrays out."""
