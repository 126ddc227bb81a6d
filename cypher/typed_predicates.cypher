// The pairs of types that a predicate is used with, the commonest first.
// :param {predicate: 'acquire'}
MATCH (:KbPredicate {name: $predicate})<-[:KB_OF]-(u:KbTypedPredicate)
RETURN u.type_x AS type_x, u.type_y AS type_y, u.support AS support, u.number AS number
ORDER BY support DESC, type_x, type_y
