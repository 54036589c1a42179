"""Torch modules and their thinc wrappers."""
