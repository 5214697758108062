"""A language model that improves the draft, and must prove what it claims."""
