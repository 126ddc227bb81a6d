// The independent model: the classes that each slot prefers, with P(class | predicate).
// :param predicates => ['eat', 'like']
MATCH (p:KbPredicate)-[r:KB_PREFERS]->(c:KbClass)
WHERE p.name IN $predicates
RETURN p.name AS predicate, r.slot AS slot, r.rank AS rank, c.name AS class, r.score AS score,
       p.support AS predicate_support
ORDER BY predicate, slot, rank
