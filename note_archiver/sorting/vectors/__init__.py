"""From terms and text to numbers that tell how alike two notes are."""
