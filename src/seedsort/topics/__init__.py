"""Themes by meaning, and the two papers' models on biterms: BTM, SeedBTM, SeedTBTM and BTM+SVM."""
