// The typed graphs' best rules: those learned from evidence, before those that voice forces.
// `swapped` means premise(x, y) => hypothesis(y, x). The types are the premise's.
// :param limit => 20
MATCH (u:KbTypedPredicate)-[r:KB_ENTAILS]->(v:KbTypedPredicate)
RETURN u.predicate AS premise, v.predicate AS hypothesis, r.swapped AS swapped,
       u.type_x AS type_x, u.type_y AS type_y,
       r.score AS score, r.method AS method, r.basis AS basis, r.proven AS proven
ORDER BY basis, score DESC, premise, hypothesis, type_x, type_y, swapped
LIMIT $limit
