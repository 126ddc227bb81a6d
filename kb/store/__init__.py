"""Two graph databases behind one small interface."""

from pathlib import Path

from kb.store.base import Row, Store

__all__ = ["Row", "Store", "open_store"]


def open_store(location: str | Path) -> Store:
    """Neo4j for an address, and the embedded store for a folder. Only that one is imported."""
    if "://" not in str(location):
        from kb.store.embedded import EmbeddedStore

        return EmbeddedStore(Path(location))
    from kb.store.server import Neo4jStore

    return Neo4jStore(str(location))
