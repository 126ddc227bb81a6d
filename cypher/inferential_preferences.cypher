// ISP for a rule: the classes that both predicates prefer, ranked by the lower of the two scores.
// The slot is the premise's.
// :param {premise: 'like', hypothesis: 'eat', swapped: false}
MATCH (:KbPredicate {name: $premise})-[a:KB_PREFERS]->(c:KbClass)
MATCH (:KbPredicate {name: $hypothesis})-[b:KB_PREFERS]->(c)
WHERE (a.slot <> b.slot) = $swapped
RETURN a.slot AS slot, c.name AS class, a.score AS premise_score, b.score AS hypothesis_score,
       CASE WHEN a.score < b.score THEN a.score ELSE b.score END AS score
ORDER BY score DESC, slot, class
