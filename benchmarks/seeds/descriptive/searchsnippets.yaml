# Model-picked from each category's top 30 words, as `papers.py DATA words` prints them.
business: [market, stock, trade, finance, company, bank, marketing, investment, economy]
culture: [music, art, film, movie, band, artist, museum, history, album, book]
education: [edu, research, school, science, university, student, graduate, course, college]
engineering: [electrical, motor, automatic, electric, fuel, design]
health: [cancer, medical, disease, drug, diet, nutrition, treatment, hospital]
politics: [party, democracy, government, war, republic, election, president, congress, military]
software: [computer, web, programming, memory, internet, linux, server, java, network, hardware]
sport: [game, football, soccer, match, player, team, tennis, league, basketball]
