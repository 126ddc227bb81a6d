// The rules that were loaded from a list, as they were written there.
// :param limit => 20
MATCH (r:KbListedRule)
RETURN r.premise AS premise, r.hypothesis AS hypothesis, r.swapped AS swapped,
       r.type_x AS type_x, r.type_y AS type_y, 1.0 AS score, 'listed' AS method, 'list' AS basis
ORDER BY premise, hypothesis, swapped, type_x, type_y
LIMIT $limit
