# Model-picked from each category's top 30 words, as `papers.py DATA words` prints them.
business: [company, bank, ceo, tax, economy, marketing, worker, market, corporate]
parents: [mom, kid, dad, child, baby, daughter, family, son, toddler]
style: [look, fashion, wear, dress, beauty, hair, makeup, outfit]
women: [woman, sexual, female, feminist, gender, feminism, harassment, sexist, abortion]
