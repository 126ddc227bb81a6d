"""Any bytes give a result or a KbError. KB_FUZZ_ROUNDS sets how many are tried of each format."""

import io
import os
import random
import re
import zipfile

import pytest
from samples import SAMPLES, SENTENCE, as_bytes, conllu, read_any

from kb import KbError

ROUNDS = int(os.environ.get("KB_FUZZ_ROUNDS", 40))
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r\x1c \"'\\,;|:<>()[]{}#-.0\xff"),
    *map(str.encode, ("\ufeff", "\xa0", "\u2028", "²", "٣", "İ", "e\u0301", "9" * 5000, "\n\n")),
    *map(
        str.encode, ("null", "true", "nan", "1e999", "-1", "[]", "{}", '""', "\\ud800", "\\u0000")
    ),
    *map(str.encode, ("line", "count", "subject", "swapped", "^.*$", "::", ",,", "@R@", "PAR1")),
]


def mutated(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.7:
        return with_a_part_mutated(zipfile.ZipFile(io.BytesIO(content)), rng)
    parts = re.findall(rb"\w+|\W", content)
    for _ in range(rng.choice((1, 1, 2, 5))):
        place = rng.randrange(len(parts) + 1)
        new = rng.choice(
            ([], [rng.choice(PIECES)], [rng.randbytes(1)], rng.choices(parts or [b""]))
        )
        parts[place : place + rng.choice((0, 1, 1, 1, 3, 20))] = new
    return b"".join(parts)


def with_a_part_mutated(archive, rng):
    chosen = rng.choice(
        [name for name in archive.namelist() if re.search("sheet|Strings|book", name)]
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            part = archive.read(name)
            copy.writestr(name, mutated(part, rng) if name == chosen else part)
    return content.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(write, name):
    (read, content), rng = SAMPLES[name], random.Random(name)
    assert read(write(content, name)) is not None
    for _ in range(ROUNDS):
        path = write(mutated(as_bytes(content), rng), name)
        try:
            read(path)
        except KbError as error:
            assert str(error).startswith(str(path))
            assert len(str(error).encode()) < 2_000


def test_any_tree_is_read(write):
    rng = random.Random(0)
    forms, tags, _, labels = map(list, zip(*SENTENCE, strict=True))
    forms += ["by", "not", "such", "as", "who", "other", "to"]
    tags += ["VBN", "NNS", "JJ", "WP", "CD", "TO", "VB"]
    labels += ["obl", "xcomp", "fixed", "acl:relcl", "acl", "appos", "nsubj:pass", "aux", "amod"]

    def tree(change):
        order = rng.sample(range(1, len(SENTENCE) + 1), len(SENTENCE))
        heads = {word: rng.choice(order[:place] or [0]) for place, word in enumerate(order)}
        is_reshaped = rng.random() < change
        for number, (form, tag, head, label) in enumerate(SENTENCE, start=1):
            if rng.random() < change:
                form, tag, label = map(rng.choice, (forms, tags, labels))
            yield form, tag, heads[number] if is_reshaped else head, label

    trees = (conllu(tree(rng.random())) for _ in range(50 * ROUNDS))
    assert read_any(write("\n".join(trees), "trees.conllu"))
