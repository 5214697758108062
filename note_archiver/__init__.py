"""Tidy a folder of notes."""
