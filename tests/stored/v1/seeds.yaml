# Every form that a seeds file may take in release 0.1.
late flight:
lost luggage: [bag, baggage claim]
refund:
  seeds: [money back, no, 401]
  not: [subscription]
  requires: [refund, money]
  examples: ["They kept my fare"]
staff:
  children: {cabin crew: [attendant], gate agent: }
other:
