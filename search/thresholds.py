"""Every threshold and weight that depends on the embedding model, for search and for sameness.

None is a raw cosine, since unrelated texts have about 0 in one model and 0.7 in another. They are
*likenesses* (`Embedder.likeness`), on which unrelated texts have about 0 and equal ones 1. They were chosen
for the default model on a part of each benchmark's data, and checked on the rest: see docs/benchmarks.md.
"""

# Ranking (`search.ranking`); measured by the benchmarks `retrieval` and `recall`.

# BM25 grows with the logarithm of the number of texts. This many times that is a match of a few rare words.
SURE_MATCH = 2.7
KEYWORD_WEIGHT = 0.6
# Shared words count for more in a text that is near in meaning, and for this much in one that is not.
LEAST_SUPPORT = 0.5
# An answer often lies just past the passage that names its subject.
NEIGHBOUR_WEIGHT = 0.45
# A text with this score bears on the query.
RELEVANT = 0.3
# What all of a person's memories have in common, such as the person, tells none of them apart. This share of
# their mean vector is taken from the query's.
COMMON_SHARE = 0.25
# What earlier turns count for beside a question of one word that carries meaning. Each further word takes
# some of that away, since a question that names its own subject may well have changed it.
CONTEXT_WEIGHT, CONTEXT_FADING = 0.8, 0.65

# Choosing memories (`memories.searching`, `memories.choosing`); measured by `recall`.

# A memory that shares a word with the query bears on it from this score, and any other from RELEVANT.
RELEVANT_WITH_WORD = 0.12
# What a memory gains if it alone is from the date that the question names.
DATE_WEIGHT = 0.6
# What an older member of a series loses, times the logarithm of its place.
SERIES_FADING = 0.15
# From here a memory is of that essential kind. These are on the scale of `memories.essentials`.
SAFETY, IDENTITY = 0.35, 0.5
# From this cosine, taken without the person's mean vector, one memory repeats another.
REPEATING = 0.62
# Chat history (`history.searching`); measured by the benchmark `history`.

# Like COMMON_SHARE. What one person types has more in common than their memories do.
HISTORY_COMMON_SHARE = 0.9
# Chat has more idle words than a memory, so shared ones count a little less.
HISTORY_KEYWORD_WEIGHT = 0.85
# How far an excerpt's score moves towards the best of its message.
MESSAGE_WEIGHT = 0.45
# What a question loses. It resembles a query more than its answer does, and says less about the person.
LONE_QUESTION = 0.1

# Whether two intentions or memories say the same (`search.sameness`); measured by `intention_pairs`.

# From here a text is worth naming as similar if it shares most words. Changing one name can cost this much.
SIMILAR_WORDING = 0.25
# From here it is, however it is worded.
SIMILAR = 0.60
# From here, in any language, the confirm form points out that two memories may be one.
NEAR_REWORDING = 0.70
# From here two texts are the same, if every word has its counterpart,
PARAPHRASE = 0.65
# if one has words that the other has nothing for,
ADDITION = 0.75
# if each has such words,
REWORDING = 0.80
# or if one word stands in another's place, or narrows a noun. This is how near misses look.
NEAR_MISS = 0.86
