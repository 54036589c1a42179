"""Bulk jobs on a Ray cluster, from Parquet to Parquet, through the functions that one machine uses."""
