// The packed weights of these typed predicates' scored pairs, from which a decision solves again.
// :param {ids: ['annex|country|territory']}
MATCH (e:KbEvidence)
WHERE e.id IN $ids
RETURN e.id AS id, e.proven AS proven, e.scores AS scores
