"""What all fitted models share: their inputs, their categories, and the one rule that decides."""
