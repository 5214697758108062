"""The numbers that rank results. They were chosen on several people's notes, with each note's title as its query."""

# Words. A term's score in a note is its idf, times BM25's saturated count plus these for where it stands.
SATURATION = 1.2  # BM25's k1
LENGTH_DISCOUNT = 0.75  # BM25's b
IN_NAME = 0.6
IN_HEADING = 0.2
IN_OPENING = 0.1
OPENING_BYTES = 200
KIN_BYTES = 5  # words that start alike for so long are kin: this stems the languages that have no stemmer here
KIN_WEIGHT = 1.0
RELATED_TERMS = 24  # of a note, stand for it

# Words and meaning together. The best score by words is scaled to 1, and these weigh the cosines.
OPENING_WEIGHT = 1.1
BEST_PASSAGE_WEIGHT = 0.6
USUAL_SLOPE = 0.8  # of the score by meaning over that by words, for notes that have no vectors yet
EXACT_WORDS = 3  # so many in a row, or a name from code, are no accident
EXACT_CHECKED = 100  # notes with all the words of a query are read to see if they stand in a row

# A result must reach one of these.
MIN_WORD_SCORE = 0.15
MIN_COSINE = 0.28
