"""Every tuned number of the engine, with what it buys.

`benchmarks/ablation.py` switches mechanisms off through this table.
"""

# Reading a note
HEAD_CHARACTERS = 1200  # give its language, quotes and spellings; the encoder is offered half
LABEL_WEIGHT = 4.0  # a tag or a code language outweighs a word that is used ten times
LEAD_TERMS = 30  # a note opens with its subject, so its first terms…
LEAD_WEIGHT = 0.4  # …get this much more; about 0.01 AMI
PAGE_WEIGHT = 1.5  # joins notes that link to each other, or to the same note
LABELS_OF_A_KIND = 8  # links or commands that may suggest a folder name; an index page has hundreds
LABEL_WORDS = 3  # a longer tag or link is a sentence, not a name
MIN_SCRIPT_SHARE = 0.25  # of its words; a Chinese note stays Chinese among English commands and code
LONGEST_WORD = 40  # more letters are a hash or an address
QUOTE_CANDIDATES = 4  # leave a choice of quote, and keep the cache small
QUOTE_BYTES = 130  # a quote or a title fits one line
SENTENCE_BYTES = 24  # a quote is a sentence, if the note has one
SHORT_QUOTE_BYTES = 8  # and else more than a word
LATER_QUOTE = 0.9  # each later passage counts this much: a note's first words tend to say what it is

# Bounds on the work, which keep time and memory linear in the number of notes
SAMPLE_NOTES = 2500  # a note is compared with at most so many; ridge regression grows with its cube
PROBE_NOTES = 300  # suffice for a mean or a deviation
GROUP_SAMPLE = 60  # notes suffice to judge or name a group
PROSE_SAMPLE = 20  # notes suffice to see how a word is spelled
SPARE_COLUMNS = 4096  # for the new terms of notes that come later; few of them collide
BLOCK_ROWS = 250  # notes are compared at a time
EXACT_SVD_NOTES = 400  # past this the SVD is randomised, and depends a little on the notes' order
SVD_OVERSAMPLING = 20  # with the next, brings the randomised SVD near the exact one
SVD_ITERATIONS = 3

# When the folders are learnt anew, and not taken from an earlier run
ALWAYS_LEARNT_ANEW = 1000  # filed notes; so few take under a second
DRIFT = 0.05  # of the filed notes were added or edited, or are loose…
FOLDER_DRIFT = 0.5  # …or one folder grew by this share

# Embeddings
MOSTLY_ENGLISH = 0.9  # of the notes; spares English vaults the large encoder
ENOUGH_ENGLISH = 0.25  # of the notes, for the English encoder to be worth running
TOKENS = 48  # are read of a note; 24 cost 0.025 AMI
LONG_READ_TOKENS = 128  # help the English encoder a little…
LONG_READ_NOTES = 400  # …and are cheap only for so many notes
ENCODED_NOTES = 640  # the encoder is the slowest step; estimating the rest costs about 0.015 AMI…
ENCODED_SHARE = 0.25  # …as long as this share of a large pile is read
ISOLATION_SAMPLE = 600  # notes, and the next the nearest among them, tell which notes most need the encoder
ISOLATION_NEIGHBOURS = 10
ESTIMATION_EXAMPLES = 1500  # embeddings from which the others are estimated
MULTILINGUAL_WEIGHT = 0.4  # it is the weaker encoder, and at 1 it blurs what the words tell apart

# One vector for a note. Shares are beside 1 for its words.
STRAY_CUE = 0.7  # one stray cue word is no hint of a subject
HINT_SHRINKAGE = 1.5  # a few hints make a short vector, not a confident one
SUBJECT_SHARE = 0.12  # joins notes that share a subject but no word, even with no encoder
EMBEDDING_SHARE = 0.35  # the same, for any subject
AFFINITY_SHARE = 0.1  # keeps the part of an embedding that is about its subject
LATENT_SHARE = 0.1  # makes 2 more notes in 100 sure
FILING_DIMENSIONS_PER_NOTE = 0.125  # of the latent space, between the next two
FILING_DIMENSIONS = (10, 100)
LONE_TERM_WEIGHT = 0.4  # a term of one note alone links nothing; makes 2 more notes in 100 sure
FULL_NOTE_TERMS = 33  # where the usual note has fewer, words count less: jottings share them only by chance
MIN_WORD_WEIGHT = 0.25  # but they always count

# Finding topics. Weights are beside 1 for the words.
SMALL_PILE = 30  # up to so many notes, every pair counts
MIN_PILE = 4  # notes, before any folder is proposed
TOPIC_DIMENSIONS = 40  # at most; few dimensions see subjects, and many see single words
TOPIC_DIMENSIONS_PER_NOTE = 0.25  # fewer for a small pile
TOPIC_SUBJECT_WEIGHT = 0.3  # as SUBJECT_SHARE in filing
TOPIC_EMBEDDING_WEIGHT = 0.6  # as EMBEDDING_SHARE in filing
TOPIC_AFFINITY_WEIGHT = 0.5  # of the embedding's
MIN_DEVIATION = 0.05  # a view in which all notes are alike is not blown up into noise
CROSS_SCRIPT_BONUS = 0.75  # of the usual likeness of words; joins a subject across Chinese and English
NEIGHBOURS_PER_ROOT = 0.75  # times the root of the number of notes; more neighbours give fewer folders
MAX_NEIGHBOURS = 13  # so that a large pile keeps its small topics
HUB_PENALTY = 0.25  # keeps a note that is near everything from joining unrelated topics; about 0.01 AMI
PAIRWISE_STARTS = 32  # with the sweeps, finds the best grouping of a small pile nearly always
PAIRWISE_HUB_PENALTY = 0.5  # as HUB_PENALTY; one hub sways a small pile more
PAIRWISE_SWEEPS = 5
PAIRWISE_GROUPS = 8  # at most
SUBFOLDERS_FROM = 48  # notes; a smaller folder is easy to look through
MIN_SUBFOLDER = 6  # notes
RIVAL_PENALTY = 0.8  # a note is unticked once five eighths of its neighbours are in other folders
TICK_CONFIDENCE = 0.5  # every confidence is scaled so that this earns a tick

# Naming. A name scores about 1 if it describes every note of a group and no other.
CLEAR_NAME = 0.6  # is needed for a subfolder, or to gather folders under a broader one
FAIR_NAME = 0.3  # is needed for full confidence
NAME_CANDIDATES = 6  # of each kind are tried
OUTCLASSED = 0.3  # of the best score; such names are not looked at further
SUBJECT_NAME = 1.2  # people name folders after ordinary subjects; beside 1 for a tag or a proper noun
NOUN_NAME = 0.85  # and less after other nouns and compounds
PLAIN_WORD_NAME = 0.7  # and least after just any word
UNSEEN_WORD = 0.6  # a word counts this much where no title has it
UNSEEN_PHRASE = 0.3  # and a pair of words, or a product, this much
CORNER_PHRASE = 0.5  # a phrase that scores less names only a corner of the group, and is marked down
PROMINENCE_SLOPE = 1.5  # both count fully once a third to a half of the titles have them
RECALL_WEIGHT = 0.7  # missing the group's own notes is worse than matching others
NAME_MEANING_WEIGHT = 3.0  # lets the encoder choose among the best names
FULL_MENTION = 2.5  # the weight of a term that a note makes much of
STRAY_NAMING_CUE = 0.5  # one stray cue word names nothing
ENOUGH_CUES = 7  # so many different cue words, and a subject is surely meant
SUBJECT_SCORE_POWER = 0.8  # cue words miss some notes of any subject, so a middling score is raised
CUE_RARITY_POWER = 3  # a cue word of the whole pile counts for little
BROADER_SUBJECT = 0.9  # a note on Optics is nearly as much on Physics, so the narrower name wins a tie
THEME_SHARE = 0.7  # a subject of so much of the pile names no part of it…
NOTICEABLE_RELEVANCE = 0.25  # …counting the notes that are this much about it…
SMALLEST_THEMED_PILE = 9  # …unless there are too few to tell
NAME_CHARACTERS = 50
LIST_ITEMS_IN_NAME = 3  # name a note that is a bare list
KEYWORDS_SHOWN = 4

# Filing into given folders
RIDGE_PENALTY = 0.3  # keeps one odd example from bending the rest
MAX_EXAMPLE_WEIGHT = 200  # keeps the equations solvable where examples are the same
CORRECTION_WEIGHT = 8.0  # notes follow one that the user moved
PROTOTYPE_WEIGHT = 3.0  # a folder's name counts as this many of its notes
BEST_SCORE_SLOPE = 9.5  # with the next two, turns scores into log-odds; set between a logistic fit…
RIVAL_SCORE_SLOPE = 6.5  # …to being right, and one to being no stranger
LOG_ODDS_INTERCEPT = -2.0
TICK_LOG_ODDS = -0.3  # nine ticks in ten are then right
MIN_SCORE = 0.3  # below this a note is like no folder; halves the ticks on notes from another walk of life
NEAR_NOTES = 5  # tell whether a note keeps company with another folder, or with none
USUAL_NOVELTY = 0.25  # this share of loose neighbours is chance…
NOVELTY_PENALTY = 4.0  # …and more lower the log-odds, which more than halves the strangers that are ticked
MIN_NEW_FOLDER = 3  # notes, beside the user's own folders…
MIN_COHESION = 0.1  # …that are at least this alike…
NEW_FOLDER_LEAD = 1.2  # …and this much more so than they are like any other note
SIMILAR_SHOWN = 3

# Filing by a folder's name, and by the user's answers
FEW_EXAMPLES = 3  # a folder with fewer notes is also known by its name
FULL_NAME_MENTION = 5.0  # the weight of a term that a note is clearly about
SPREAD_NEIGHBOURS = 0.7  # of a note's neighbours pass evidence on; the rest would blur small topics
SPREAD_STEPS = 8  # after which little more changes
NAME_SPREAD = 0.8  # carries a name along its topic; a tenth more notes are right
OWN_MENTION = 0.7  # of a note's own use of a rare word survives that, so a lone note can find its folder
MIN_NAME_DEVIATION = 0.02  # a name that no note is near is not blown up into noise
SELF_TRAINING_ROUNDS = 3  # with the next three, makes 1 or 2 more notes in 100 right
SELF_TRAINING_SHARPNESS = 3.0
NEIGHBOUR_VOTE = 1.25
SIZE_VOTE = 0.15
SUPPORT_WEIGHTS = (3.0, 12.0, 12.0)  # of a name's words, meaning and prototype, as log-odds of being no stranger…
ENOUGH_SUPPORT = 3.0  # …less this
WORD_SUPPORT_WEIGHTS = (3.0, 0, 36.0)  # in their place with no encoder, where it ticks twice as many notes
UNFILLED_CAUTION = 1.0  # in log-odds: names and a few answers tell less than a folder full of notes
WORTH_A_LOOK = 0.06  # from this score, an unticked note's best name is right a third of the time or more
ANSWER_SPREAD = 0.3  # carries an answer a little way along its topic
TOPIC_HOLD = 0.3  # how far answers must outweigh a discovered topic, before its notes follow them
QUESTION_POOL = 400  # doubtful notes, from which the questions are chosen
LEAST_DOUBT = 0.1  # even a confident note may be worth a question
OPTIONS_SHOWN = 4

# When a note is sure, and so may move unasked. Thresholds are log-odds.
CALIBRATION_NOTES = 20  # filed notes; fewer cannot show how often sure is right
ACCURACY_NOTES = 100  # filed notes, before a percentage is shown for one note
SURE_ACCURACY = 0.965  # at the least, on the user's own notes; it comes out near 0.97
STRANGERS_LET_IN = 0.12  # at most, of the notes whose own folder is missing
LONE_NOTE_CAUTION = 1.2  # is added for a note that has no companions to show that its subject is new
FEW_LOOSE = 0.1  # of the filed notes; up to so many loose ones count as lone
LOWEST_THRESHOLD = 1.2  # also makes a choice of subfolder clear
DEFAULT_THRESHOLD = 2.2  # where there are too few filed notes to calibrate on
HIGHEST_THRESHOLD = 4.0  # if even this is often wrong, nothing is sure

# Reviewing filed notes
MISFILED_THRESHOLD = 2.5  # the user's own filing is overturned only on strong evidence
MIN_DUMP = 12  # notes, to be taken for a dumping ground…
DUMP_SCATTER = 0.7  # …when this share of their neighbours lie in other folders
MERGE_CONFUSION = 0.25  # of each folder's notes are taken for the other's

# Near duplicates
DUPLICATE_OVERLAP = 0.8  # of their terms
DUPLICATE_MIN_TERMS = 15  # shorter notes overlap by chance
MINHASH_SHAPE = (6, 4)  # bands and their width; finds 19 in 20 pairs at that overlap, and more above it
