// What LEDIR made of two predicates. Where `turned`, its verdict reads from the hypothesis.
// :param {premise: 'eat', hypothesis: 'like'}
MATCH (:KbPredicate {name: $premise})-[c:KB_CANDIDATE]->(:KbPredicate {name: $hypothesis})
RETURN c.swapped AS swapped, c.verdict AS verdict, false AS turned, c.overlap AS overlap,
       c.start_size AS premise_size, c.end_size AS hypothesis_size, c.similarity AS similarity
UNION
MATCH (:KbPredicate {name: $premise})<-[c:KB_CANDIDATE]-(:KbPredicate {name: $hypothesis})
RETURN c.swapped AS swapped, c.verdict AS verdict, true AS turned, c.overlap AS overlap,
       c.end_size AS premise_size, c.start_size AS hypothesis_size, c.similarity AS similarity
