// The loaded rules whose premise or hypothesis has one of these normal forms.
// :param keys => ['annex']
MATCH (r:KbListedRule)
WHERE r.premise_form IN $keys OR r.hypothesis_form IN $keys
RETURN r.premise AS premise, r.hypothesis AS hypothesis, r.swapped AS swapped,
       r.type_x AS type_x, r.type_y AS type_y, 1.0 AS score, 'listed' AS method, 'list' AS basis
