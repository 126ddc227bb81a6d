// The numbers by which the packed evidence names these typed predicates.
// :param {ids: ['annex|country|territory']}
MATCH (u:KbTypedPredicate)
WHERE u.id IN $ids
RETURN u.id AS id, u.number AS number
