# Model-picked from the category names alone, without a look at the texts.
business: [market, finance, company, economy, trade, investment]
culture: [art, music, film, literature, museum, entertainment]
education: [school, university, student, teaching, research, science]
engineering: [engine, mechanical, electrical, machine, motor, circuit]
health: [disease, medical, doctor, nutrition, treatment, cancer]
politics: [government, election, democracy, party, parliament, president]
software: [computer, programming, internet, operating system, code, download]
sport: [football, tennis, basketball, team, league, tournament]
