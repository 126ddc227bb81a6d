// The typed predicates that the most others imply.
// :param {limit: 20}
MATCH (u:KbTypedPredicate)-[:KB_ENTAILS]->(v:KbTypedPredicate)
WHERE u.id <> v.id
RETURN v.predicate AS predicate, v.type_x AS type_x, v.type_y AS type_y,
       count(DISTINCT u.id) AS premises
ORDER BY premises DESC, predicate, type_x, type_y
LIMIT $limit
