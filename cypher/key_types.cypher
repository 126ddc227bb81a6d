// The types of a term, in all its spellings.
// :param {key: 'okinawa'}
MATCH (:KbTerm {key: $key})-[:KB_HAS_TYPE]->(t:KbType)
RETURN DISTINCT t.name AS type
ORDER BY type
