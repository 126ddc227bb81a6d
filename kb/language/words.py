"""The closed word classes of English, which WordNet leaves out."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
PREPOSITIONS = _words(
    """aboard about above across after against along alongside amid among around as at before
    behind below beneath beside between beyond by despite during for from in inside into like near
    of off on onto outside over per since through throughout to toward towards under underneath
    until upon via with within without"""
)
PARTICLES = _words("apart away back down out together up")
COMPOUND_PREPOSITIONS = frozenset(
    {"according to", "because of", "close to", "due to", "next to", "such as"}
    | {f"{particle} {word}" for particle in PARTICLES for word in PREPOSITIONS}
)
OPPOSITE_PREPOSITIONS = frozenset(
    pair
    for first, second in map(
        str.split,
        (
            *("to from", "into from", "onto from", "toward from", "for from", "in out", "into out"),
            *("on off", "over under", "for against", "with against", "with without"),
            *("before after", "above below", "inside outside", "up down"),
        ),
    )
    for pair in ((first, second), (second, first))
)

BE = _words("be am is are was were been being 's 're 'm")
HAVE = _words("have has had having 've")
DO = _words("do does did")
FUTURE = _words("will shall 'll")
MODALS = _words("can could may might must should would")
NEGATIONS = _words("not never no")
UNCHANGED_PARTICIPLES = _words(
    """become broadcast cast come cost cut hit hurt let overcome put quit read run set shed shut
    split spread upset"""
)
# Dropping these leaves the relation as it was; "rarely" or "almost" would not.
IDLE_ADVERBS = _words(
    "actually already also currently finally just now really recently still then therefore thus"
)
ADVERBS = _words("always even ever first later longer often once only sometimes")

PERSONAL_PRONOUNS = _words("i me you he him she her we us")
PRONOUNS = PERSONAL_PRONOUNS | _words(
    """it they them this that these those one ones there here who whom which what some all most
    many each both other others another any none something anything everything nothing someone
    itself themselves himself herself yourself"""
)
CLAUSE_OPENERS = _words("that which who whom whose when where why how what if because while")
CONJUNCTIONS = _words("and or but than")
