# Model-picked from the category names alone, without a look at the texts.
business: [company, ceo, economy, bank, jobs, market]
parents: [kids, mom, dad, baby, children, toddler]
style: [fashion, dress, makeup, hair, outfit, beauty]
women: [feminism, sexism, gender equality, sexual harassment, abortion, female]
