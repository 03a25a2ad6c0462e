"""From candidate phrases to keyphrases: merging variants, ranking and choosing."""
