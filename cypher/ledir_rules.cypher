// LEDIR's rules. The score is the overlap of the two sets of preferences, whose sizes follow.
// :param limit => 20
MATCH (p:KbPredicate)-[r:KB_ENTAILS]->(q:KbPredicate)
RETURN p.name AS premise, q.name AS hypothesis, r.swapped AS swapped,
       r.score AS score, r.method AS method, r.basis AS basis,
       r.premise_size AS premise_size, r.hypothesis_size AS hypothesis_size
ORDER BY score DESC, premise, hypothesis, swapped
LIMIT $limit
