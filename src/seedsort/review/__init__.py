"""`seedsort review`: a local page on which to improve seeds and correct texts."""
