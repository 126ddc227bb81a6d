"""Two graph databases behind one small interface."""

from pathlib import Path

from kb.errors import StoreError
from kb.store.base import Row, Store

__all__ = ["Row", "Store", "open_store"]

_SCHEMES = {"bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc"}


def open_store(location: str | Path) -> Store:
    """Neo4j for an address, and the embedded store for a folder. Only that one is imported."""
    scheme, is_address, _ = str(location).partition("://")
    if not is_address:
        from kb.store.embedded import EmbeddedStore

        return EmbeddedStore(Path(location))
    if scheme not in _SCHEMES:
        raise StoreError(
            f"kb cannot open a {scheme}:// address. Give a folder, or Neo4j's Bolt address, "
            "such as bolt://localhost:7687."
        )
    from kb.store.server import Neo4jStore

    return Neo4jStore(str(location))
