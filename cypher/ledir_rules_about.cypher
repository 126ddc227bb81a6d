// What a predicate implies and what implies it, by LEDIR.
// :param predicate => 'like'
MATCH (p:KbPredicate {name: $predicate})-[r:KB_ENTAILS]->(q:KbPredicate)
RETURN p.name AS premise, q.name AS hypothesis, r.swapped AS swapped,
       r.score AS score, r.method AS method, r.basis AS basis,
       r.premise_size AS premise_size, r.hypothesis_size AS hypothesis_size
UNION
MATCH (p:KbPredicate)-[r:KB_ENTAILS]->(q:KbPredicate {name: $predicate})
RETURN p.name AS premise, q.name AS hypothesis, r.swapped AS swapped,
       r.score AS score, r.method AS method, r.basis AS basis,
       r.premise_size AS premise_size, r.hypothesis_size AS hypothesis_size
