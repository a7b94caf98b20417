# Model-picked from the category names alone, without a look at the texts.
business: [company, market, profit, stocks, economy, prices]
science: [technology, research, space, software, internet, computer]
sport: [football, baseball, team, coach, championship, olympics]
world: [war, president, election, minister, attack, united nations]
