// The types of these terms.
// :param names => ['Japan', 'Okinawa']
MATCH (t:KbTerm)-[:KB_HAS_TYPE]->(k:KbType)
WHERE t.name IN $names
RETURN DISTINCT t.name AS term, k.name AS type
ORDER BY term, type
