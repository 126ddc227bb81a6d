"""What both stores promise, on the real engines."""

import json
import os
import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from helpers import CORPUS, FACTS, TYPES, contents, generation

import cypher
from kb import KbError, KnowledgeBase, schema
from kb.errors import StoreError
from kb.findings import Decision
from kb.store import open_store
from kb.store import server as neo4j_store
from kb.store.embedded_plans import FEW_KEYS

# Where a query's own example finds nothing in the sample.
PARAMETERS = {
    "keys": ["annex", "okinawa", "federal prosecutors", "unknown"],
    "key": "norvane group",
    "premise": "annex",
    "hypothesis": "control",
}


@pytest.fixture(params=["in place", "staged"])
def either_way(request, monkeypatch):
    """Neo4j publishes a small change in one transaction, and stages a large one."""
    if request.param == "staged":
        monkeypatch.setattr(neo4j_store, "_ONE_TRANSACTION_ROWS", 0)
    return neo4j_store._ONE_TRANSACTION_ROWS


def build(db, *files, **inputs):
    with KnowledgeBase.open(db) as base:
        return base.build(files, settings=CORPUS, **inputs)


def test_both_stores_hold_and_answer_the_same(neo4j_db, either_way, tmp_path, write):
    folder, rules = tmp_path / "kb.db", write([("annexed", "controls")])
    decisions = [
        Decision("like", "eat", decided="then"),
        Decision("eat", "like", verdict="reject", decided="then"),
    ]
    for db in (folder, neo4j_db):
        build(db, FACTS, types=TYPES)
        with KnowledgeBase.open(db) as base:
            base.load("rules", rules)
            base.decide(decisions)
    assert contents(neo4j_db) == contents(folder)
    with closing(open_store(folder)) as embedded, closing(open_store(neo4j_db)) as server:
        for name in cypher.names():
            example, found = cypher.header(name)[1], False
            assert example.keys() == cypher.parameters(cypher.load(name)), name
            nothing = {key: type(value)() for key, value in example.items()}
            for parameters in (
                nothing,
                example,
                {k: PARAMETERS.get(k, v) for k, v in example.items()},
            ):
                answers = [
                    store.fetch(cypher.load(name), parameters, 9999, 60)[1]
                    for store in (embedded, server)
                ]
                ours = [store.query(name, **parameters) for store in (embedded, server)]
                if name == "draw_rules":  # whole nodes, which only `fetch` makes plain
                    ours = []
                answers += [[list(row.values()) for row in rows] for rows in ours]
                arrange = list if "ORDER BY" in cypher.load(name) else sorted
                texts = [
                    arrange(json.dumps(row, default=list, sort_keys=True) for row in rows)
                    for rows in answers
                ]
                assert name == "generation" or texts == [texts[0]] * len(texts), name
                found |= bool(texts[0])
            assert found or name in ("relationships", "tuned"), name


@pytest.mark.parametrize("count", [3, FEW_KEYS + 1])
def test_indexes_find_every_term(base, write, tmp_path, count):
    rng = random.Random(count)
    names = {"".join(rng.choices("bBé東", k=rng.randrange(1, 7))) for _ in range(2000)}
    base.load("tuples", write([(name, "owns", name * 40) for name in names]))
    keys = sorted({name.casefold() for name in names})
    with closing(open_store(tmp_path / "kb.db")) as store:
        for start in range(0, len(keys), count):
            wanted = keys[start : start + count]
            found = {row["term"] for row in store.query("term_classes", keys=[*wanted, "none"])}
            assert found == {name for name in names if name.casefold() in wanted}


def test_a_missing_parameter_is_an_error(sample_db):
    with closing(open_store(sample_db)) as store, pytest.raises(StoreError, match="limit"):
        store.query("graph_rules")


def test_loading_the_same_file_twice_changes_nothing(db):
    build(db, FACTS, types=TYPES)
    before = generation(db)
    summary = build(db, os.path.relpath(FACTS), types=TYPES)
    assert [source.changed for source in summary.loaded] == [False, False]
    assert generation(db) == before


def test_a_source_is_replaced_and_removed(db, sample_db, write, either_way):
    build(db, FACTS, write([("Rome", "annexed", "Gaul"), ("Rome", "taxed", "Gaul")]), types=TYPES)
    with KnowledgeBase.open(db) as base:
        base.load("tuples", write([("Rome", "annexed", "Egypt")]))
        assert [answer.answer for answer in base.ask("Rome", "annex", "?")] == ["Egypt"]
        assert base.rules()
        assert "graph" in base.status().stale
        base.unload("input.tsv")
        base.build(settings=CORPUS)
        with pytest.raises(KbError, match="does not name one loaded source"):
            base.unload("input.tsv")
    assert contents(db) == contents(sample_db)


def test_text_stays_text(db, write):
    terms = ["'}) DETACH DELETE x //", "$key", "a|b\\", "[1, 2]", "NULL", "Zoë 東京 🙂", "é" * 3500]
    build(db, write([(term, "RELATES_`TO`", f"{term[:9]}!") for term in terms]))
    with KnowledgeBase.open(db) as base:
        for term in terms:
            assert [a.answer for a in base.ask(term, "RELATES_`TO`", "?")] == [f"{term[:9]}!"]


def test_a_malformed_file_leaves_everything_as_it_was(db, write):
    build(db, write([("a", "owns", "b")]))
    before = generation(db)
    with pytest.raises(KbError, match="line 2"):
        build(db, FACTS, write("a\tb\tc\nd\n", "bad.tsv"))
    assert generation(db) == before


KILLED_WHILE_PUBLISHING = """
import os, signal, sys
from kb import KnowledgeBase
from kb.store import server

def die(stage, done, total):
    if stage == "Publishing" and done == total:
        os.kill(os.getpid(), signal.SIGKILL)

server._ONE_TRANSACTION_ROWS = int(sys.argv[3])
KnowledgeBase.open(sys.argv[1], die).load("tuples", sys.argv[2])
"""


def test_a_killed_writer_leaves_the_old_generation(db, sample_db, write, either_way):
    build(db, write([("a", "owns", "b")]))
    before = contents(db)
    command = [sys.executable, "-c", KILLED_WHILE_PUBLISHING, db, FACTS, str(either_way)]
    assert subprocess.run(command, check=False, timeout=120).returncode == -9
    assert contents(db) == before

    with KnowledgeBase.open(db) as base:
        base.unload("input.tsv")
        base.build(FACTS, types=TYPES, settings=CORPUS)
    assert contents(db) == contents(sample_db)


def test_writers_take_turns_and_readers_follow(db, write):
    files = [write([(f"T{n}", "owns", "it all")], f"{n}.tsv") for n in range(4)]
    build(db, files[0])
    with KnowledgeBase.open(db) as reader, ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(build, db, file) for file in files[1:]]
        while not all(writer.done() for writer in writers):
            status = reader.status()
            assert status.counts["facts"] == len(status.sources)
        assert all(writer.result() for writer in writers)
        assert len(reader.ask("?", "owns", "it all")) == 4


def test_a_newer_format_is_refused(db, write, monkeypatch):
    path = write([("a", "owns", "b")])
    build(db, path)
    monkeypatch.setattr("kb.store.base.FORMAT_VERSION", schema.FORMAT_VERSION - 1)
    with pytest.raises(StoreError, match="Upgrade kb"):
        build(db, path)


def test_reading_where_nothing_was_built(db):
    with KnowledgeBase.open(db) as base:
        for command in (base.rules, base.build):
            with pytest.raises(StoreError, match="There is no knowledge base"):
                command()
    assert not os.path.lexists(db)


def test_a_folder_that_is_not_ours_is_left_alone(tmp_path, write):
    path = write([("a", "owns", "b")])
    with pytest.raises(StoreError, match="holds other files"):
        build(tmp_path, path)
    assert list(tmp_path.iterdir()) == [path]


def test_superseded_files_are_removed(tmp_path, write):
    for term in "bc":
        build(tmp_path / "kb.db", write([("a", "owns", term)]))
    assert len(list((tmp_path / "kb.db").glob("*.lbug*"))) == 1


def test_the_users_own_graph_is_untouched(neo4j_db, server, write, either_way):
    build(neo4j_db, write([("a", "owns", "b")]))
    server("MATCH (t:KbTerm {name: 'b'}) CREATE (:Theirs {n: 1})-[:ABOUT {n: 2}]->(t)")
    build(neo4j_db, write([("a", "owns", "c")]))
    assert server("MATCH (a:Theirs)-[r]->(t) RETURN a.n, r.n, t.name") == [[1, 2, "b"]]
    assert server("MATCH (t:KbTerm) RETURN t.name, labels(t) ORDER BY t.name") == [
        ["a", ["KbTerm"]],
        ["c", ["KbTerm"]],
    ]
    assert server("MATCH ()-[f:KB_FACT]->() RETURN count(f)") == [[1]]


def test_a_label_that_the_user_already_has_is_refused(neo4j_db, server):
    server("CREATE (:KbType {theirs: true})")
    with pytest.raises(StoreError, match="KbType nodes that kb did not write"):
        build(neo4j_db, FACTS)
    assert server("MATCH (n:KbType) RETURN n.theirs") == [[True]]


def test_py2neo_reads_the_graph(neo4j_db):
    import py2neo

    build(neo4j_db, FACTS, types=TYPES)
    auth = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
    graph = py2neo.Graph(neo4j_db, auth=auth)
    rows = graph.run(cypher.load("graph_rules_about"), predicate="annex").data()
    assert ("annex", "control") in {(row["premise"], row["hypothesis"]) for row in rows}


def test_a_wrong_password_is_named_and_not_shown(neo4j_db, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    with pytest.raises(StoreError, match="refused the login") as raised:
        KnowledgeBase.open(neo4j_db)
    assert "not-the-password" not in str(raised.value)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("bolt://127.0.0.1:{}", "Cannot reach Neo4j .* Start the server"),
        ("neo4j://127.0.0.1:{}", "Cannot reach Neo4j"),
        ("bolt://neo4j:secret@127.0.0.1:{}", "holds no user or password"),
        ("http://127.0.0.1:{}", "Bolt address"),
    ],
)
def test_an_unreachable_database(address, message):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(StoreError, match=message) as raised:
            KnowledgeBase.open(address.format(not_listening.getsockname()[1]))
    assert "secret" not in str(raised.value)
