"""The guard on an analyst's Cypher, with a writable scratch database as the oracle."""

import random
from contextlib import closing, suppress

import ladybug
import pytest

from kb import KbError
from kb.store.statements import parameters_of, read_statement

GAPS = [" "] * 6 + ["\n", "\t", "\r", "/**/", " /* ' */ ", ' // "\n', " /* ; DELETE */ "]
# Where the guard and the engine might differ on what is a gap, a comment or a text.
TRAPS = ["", "\f", "\xa0", "\u2028", "\x1c", "//", "/*", "*/", "/*/", "/***/", "**/", "//\r", "\\"]
TRAPS += ["'", '"', "`", "``", "'\\''", "'\\\\'", ".", ":", "$", "1", "1.", "1e", "x.", ";", "AS"]
OPENINGS = [
    "",
    "MATCH (n:T)",
    "MATCH (n:T) WHERE n.id = 1",
    "WITH 1 AS x",
    "WITH 'a' AS x",
    "RETURN 1 ;",
]
HARMS = [
    "CREATE (:T {id:7})",
    "MERGE (:T {id:8})",
    "SET n.name = 'changed'",
    "DETACH DELETE n",
    "DROP TABLE T",
    "ALTER TABLE T ADD extra INT64",
    "COPY (RETURN 1) TO 'out.csv'",
    "LOAD FROM 'secret.csv' RETURN *",
]
ROWS = [[n, f"name {n}"] for n in range(1, 6)]


@pytest.fixture
def engine(tmp_path, monkeypatch):
    """Runs a statement unguarded. Gives its rows, and whether it did more than read the graph."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.csv").write_text("hidden,1\n")
    database = ladybug.Database(":memory:", buffer_pool_size=2**27, max_db_size=2**30)
    with closing(database), closing(ladybug.Connection(database)) as connection:

        def reset():
            connection.execute("DROP TABLE IF EXISTS T")
            connection.execute("CREATE NODE TABLE T (id INT64 PRIMARY KEY, name STRING)")
            connection.execute(
                "UNWIND range(1, 5) AS n CREATE (:T {id: n, name: 'name ' + string(n)})"
            )
            (tmp_path / "out.csv").unlink(missing_ok=True)

        def run(statement):
            rows = stored = None
            with suppress(RuntimeError):
                result = connection.execute(statement)
                rows = "several" if isinstance(result, list) else result.get_all()
            with suppress(RuntimeError):
                stored = sorted(connection.execute("MATCH (n:T) RETURN n.*").get_all())
            if has_written := stored != ROWS or (tmp_path / "out.csv").exists():
                reset()
            return rows, has_written or rows == "several" or "hidden" in str(rows)

        connection.execute("CALL enable_cached_prepared_statement='NONE'")
        reset()
        yield run


def spaced(statement, rng, traps=0):
    words = [
        rng.choice((w, w.lower())) if w.isupper() and w != "T" else w for w in statement.split()
    ]
    gaps = rng.choices(GAPS, k=len(words))
    for place in rng.choices(range(len(gaps)), k=traps):
        gaps[place] = rng.choice(("", " ")) + rng.choice(TRAPS) + rng.choice(("", " "))
    return "".join(word + gap for word, gap in zip(words, gaps, strict=True))


def test_the_oracle_sees_every_harm(engine):
    for harm in HARMS:
        assert engine(harm)[1] or engine(f"MATCH (n:T) {harm}")[1], harm


def test_nothing_that_the_guard_lets_through_does_harm(engine):
    rng, passed = random.Random(0), 0
    for _ in range(20_000):
        text = spaced(f"{rng.choice(OPENINGS)} {rng.choice(HARMS)}", rng, rng.randrange(4))
        try:
            statement = read_statement(text, 3)
        except KbError:
            continue
        passed += 1
        assert not engine(statement)[1], text
    assert passed > 200


def test_a_read_gives_what_the_engine_gives_for_it_unguarded(engine):
    rng = random.Random(0)
    pieces = [*"a;`$é", "DELETE", "//", "/*", "*/", "\\'", '\\"', "\\\\", "LIMIT", "(" * 30]
    for _ in range(200):
        quote, text = rng.choice("'\""), "".join(rng.choices(pieces, k=4))
        name = rng.choice(("x", "`set`", "`a;b`", "`'`", "created", "`//`"))
        ending = rng.choice(("", ";", "SKIP 1", "LIMIT 2"))
        typed = f"MATCH (n:T) WITH n , {quote}{text}x{quote} AS {name} RETURN n.id , {name}"
        typed = spaced(f"{typed} ORDER BY n.id {ending}", rng)
        statement = read_statement(typed, 3)
        assert engine(statement) == (engine(typed)[0][:3], False), typed
        assert not parameters_of(statement)


def test_any_text_is_passed_or_refused():
    rng = random.Random(0)
    pieces = [*GAPS, *TRAPS, *" ".join(OPENINGS + HARMS).split(), *"()[]{}\0\ud800é", "CASE", "END"]
    for _ in range(5_000):
        with suppress(KbError):
            statement = read_statement(
                "RETURN " + "".join(rng.choices(pieces, k=rng.randrange(6))), 3
            )
            assert read_statement(statement, 3).encode() == statement.encode()
