// The predicates that most prefer a semantic class.
// :param {class: 'territory', limit: 20}
MATCH (:KbClass {name: $class})<-[r:KB_PREFERS]-(p:KbPredicate)
RETURN p.name AS predicate, r.slot AS slot, r.score AS score, r.support AS support
ORDER BY support DESC, predicate, slot
LIMIT $limit
