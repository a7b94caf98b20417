# A category's name is itself a seed. Add the words and phrases that people use instead of it.
late flight: [delay, waiting, hours, missed connection, departure]
lost luggage: [bag, suitcase, baggage claim, carousel]
rude staff: [agent, crew, attendant, attitude, shouted]
refund: [money back, charged, voucher, reimburse]

# The long form has room for more, such as whole example texts.
seat comfort:
  seeds: [legroom, cramped, recline, cushion]
  examples: ["There was no room for my knees"]
