// The predicates with one of these names or normal forms.
// :param {keys: ['annex', 'be annexed by']}
MATCH (p:KbPredicate)
WHERE p.name IN $keys
RETURN p.name AS name, p.normal_form AS normal_form, p.spellings AS spellings, p.support AS support
UNION
MATCH (p:KbPredicate)
WHERE p.normal_form IN $keys
RETURN p.name AS name, p.normal_form AS normal_form, p.spellings AS spellings, p.support AS support
