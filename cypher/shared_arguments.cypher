// The pairs of terms that two predicates both join, in the same order. It reads all facts.
// :param {premise: 'annex', hypothesis: 'control', limit: 20}
MATCH (x:KbTerm)-[f:KB_FACT]->(y:KbTerm)
WHERE f.predicate = $premise
MATCH (x)-[g:KB_FACT]->(y)
WHERE g.predicate = $hypothesis
RETURN DISTINCT x.name AS subject, y.name AS object
ORDER BY subject, object
LIMIT $limit
