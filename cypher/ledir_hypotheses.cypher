// LEDIR's rules out of these predicates.
// :param {names: ['eat']}
MATCH (p:KbPredicate)-[r:KB_ENTAILS]->(q:KbPredicate)
WHERE p.name IN $names
RETURN p.name AS premise, q.name AS hypothesis, r.swapped AS swapped,
       r.score AS score, r.method AS method, r.basis AS basis,
       r.premise_size AS premise_size, r.hypothesis_size AS hypothesis_size
