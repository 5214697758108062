"""From the text of one note to its terms, phrases and quotes."""
