"""The plan: its value, the evidence check, and its Markdown form."""
