# Model-picked from each category's top 30 words, as `papers.py DATA words` prints them.
business: [oil, stock, price, profit, share, sales, market, dollar, earnings, bank]
science: [space, nasa, study, google, scientist, internet, computer, digital, web, linux]
sport: [win, game, cup, team, season, player, coach, nfl, baseball, football]
world: [kill, iraq, bomb, hostage, rebel, troop, attack, leader, peace, militant]
