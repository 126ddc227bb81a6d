// LEDIR's rules. The score is the overlap of the two predicates' preferences.
// :param limit => 20
MATCH (p:KbPredicate)-[r:KB_ENTAILS]->(q:KbPredicate)
RETURN p.name AS premise, q.name AS hypothesis, r.swapped AS swapped,
       r.score AS score, r.method AS method, r.basis AS basis
ORDER BY score DESC, premise, hypothesis, swapped
LIMIT $limit
