"""A parsed sentence, with Penn tags and the dependency labels of spaCy's English models."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

_NEAR = 6


@dataclass(eq=False, slots=True)
class Word:
    """`text` has the white space that follows the word, so that joined words read as written."""

    index: int
    text: str
    tag: str
    dep: str
    head: "Word | None" = None
    children: "list[Word]" = field(default_factory=list)

    @property
    def lower(self) -> str:
        return self.text.strip().lower()

    @property
    def is_name(self) -> bool:
        return self.tag.startswith("NNP")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    def all(self, *deps: str) -> "list[Word]":
        return [child for child in self.children if child.dep in deps]

    def first(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def subtree(self) -> "Iterator[Word]":
        waiting = [self]
        while waiting:
            yield (word := waiting.pop())
            waiting += word.children

    def conjuncts(self) -> "list[Word]":
        """This word and those that "and" or "or" join to it. Distant ones are often misparses."""
        found = [self]
        for word in found:
            found += [other for other in word.all("conj") if other.index - word.index <= _NEAR]
        return found


Sentence = list[Word]


def link(words: Sentence) -> Sentence:
    """Fill in each word's children from the heads."""
    for word in words:
        word.children = []
    for word in words:
        if word.head:
            word.head.children.append(word)
    return words


def written(words: Iterable[Word]) -> str:
    """The words in their order, with a space where some between them are left out."""
    text, previous = "", -1
    for word in sorted(words, key=lambda word: word.index):
        text += " " * (word.index != previous + 1) + word.text
        previous = word.index
    return " ".join(text.split())
