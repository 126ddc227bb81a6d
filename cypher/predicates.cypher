// The best supported predicates. Support counts distinct pairs of arguments.
// :param limit => 20
MATCH (p:KbPredicate)
RETURN p.name AS name, p.support AS support
ORDER BY support DESC, name
LIMIT $limit
