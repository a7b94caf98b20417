# Model-picked from each category's top 30 words, as `papers.py DATA words` prints them.
college: [student, university, campus, fraternity, professor, frat]
comedy: [snl, colbert, fallon, spoof, funny, kimmel, joke, comedian, hilarious, parody]
education: [teacher, school, learn, teach, kid, read]
media: [fox, news, host, hannity, msnbc, reporter, press]
