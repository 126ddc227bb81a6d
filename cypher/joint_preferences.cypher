// The joint model: the pairs of classes that each predicate prefers, with their PMI.
// :param predicates => ['be charged by']
MATCH (p:KbPredicate)-[r:KB_PREFERS_PAIR]->(c:KbClassPair)
WHERE p.name IN $predicates
RETURN p.name AS predicate, r.rank AS rank, c.class_x AS class_x, c.class_y AS class_y,
       r.score AS score
ORDER BY predicate, rank
