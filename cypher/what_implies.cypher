// What implies a predicate, for each pair of types. The types are the premise's.
// :param {predicate: 'control'}
MATCH (:KbPredicate {name: $predicate})<-[:KB_OF]-(v:KbTypedPredicate)<-[r:KB_ENTAILS]-(u:KbTypedPredicate)
RETURN u.predicate AS premise, v.predicate AS hypothesis, r.swapped AS swapped,
       u.type_x AS type_x, u.type_y AS type_y,
       r.score AS score, r.method AS method, r.basis AS basis, r.proven AS proven
ORDER BY score DESC, premise, type_x, type_y, swapped
