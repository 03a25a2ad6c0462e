"""From candidate phrases to keyphrases: merging variants, ranking, choosing and labelling."""
