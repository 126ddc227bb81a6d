// All the packed evidence on one typed predicate, which `kb why` reads.
// :param {id: 'annex|country|territory'}
MATCH (e:KbEvidence {id: $id})
RETURN e.scores AS scores, e.terms AS terms, e.arguments AS arguments
