// The packed arguments that one typed predicate shares with others, which `kb why` reads.
// :param {id: 'annex|country|territory'}
MATCH (e:KbEvidence {id: $id})
RETURN e.arguments AS arguments
