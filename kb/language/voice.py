"""The same relation in the other voice, which swaps its arguments."""

from kb.language.predicates import parse
from kb.language.wordnet import WordNet


def other_voice(spelling: str, wordnet: WordNet) -> list[str]:
    """The normal forms that it may have.

    >>> from kb.language.wordnet import load_wordnet
    >>> other_voice("was not annexed by", load_wordnet()), other_voice("owns", load_wordnet())
    (['not annex'], ['be owned by'])
    """
    phrase = parse(spelling, wordnet)
    if phrase.inverts:
        return [str(phrase.active)]
    if phrase.participle or phrase.verb in ("be", "have", ""):
        return []
    verb = phrase.verb
    regular = [f"{verb.removesuffix('e')}ed", verb]
    participles = dict.fromkeys([*wordnet.irregular_forms(verb), *regular])
    forms = (str(phrase._replace(participle=p, rest=(*phrase.rest, "by"))) for p in participles)
    return [form for form in forms if parse(form, wordnet).active == phrase]
