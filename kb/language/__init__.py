"""What kb knows about English: WordNet, and the normal forms of predicates and terms."""
