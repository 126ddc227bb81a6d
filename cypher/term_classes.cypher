// The semantic classes of the terms with these keys; null for a term that has none.
// :param keys => ['federal prosecutors']
MATCH (t:KbTerm)
WHERE t.key IN $keys
OPTIONAL MATCH (t)-[:KB_MEMBER_OF]->(c:KbClass)
RETURN DISTINCT t.name AS term, t.key AS key, c.name AS class
ORDER BY term, class
