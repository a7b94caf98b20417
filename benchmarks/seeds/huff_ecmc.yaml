# Model-picked from the category names alone, without a look at the texts.
college: [university, campus, fraternity, tuition, graduate, professor]
comedy: [funny, joke, comedian, parody, late night show, satire]
education: [school, teacher, classroom, curriculum, testing, learning]
media: [journalist, newspaper, news anchor, press, cnn, fox news]
