// LEDIR's rules that no graph holds.
// :param {limit: 50}
MATCH (p:KbPredicate)-[l:KB_ENTAILS]->(q:KbPredicate)
OPTIONAL MATCH (p)<-[:KB_OF]-(:KbTypedPredicate)-[r:KB_ENTAILS]->(v:KbTypedPredicate)
WHERE v.predicate = q.name AND r.swapped = l.swapped
WITH p.name AS premise, q.name AS hypothesis, l.swapped AS swapped, l.score AS score,
     count(v.id) AS graphs
WHERE graphs = 0
RETURN premise, hypothesis, swapped, score
ORDER BY score DESC, premise, hypothesis, swapped
LIMIT $limit
