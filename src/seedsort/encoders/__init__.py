"""Outside knowledge: vectors for sentences and for words."""
