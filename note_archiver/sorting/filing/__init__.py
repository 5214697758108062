"""Choosing among folders that are given."""
