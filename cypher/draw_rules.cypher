// A predicate's rules as nodes and relationships, which Neo4j Browser draws.
// :param {predicate: 'control'}
MATCH (:KbPredicate {name: $predicate})<-[:KB_OF]-(u:KbTypedPredicate)-[r:KB_ENTAILS]-(v:KbTypedPredicate)
WHERE u.id <> v.id
RETURN u, r, v
