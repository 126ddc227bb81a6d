"""Finds forced edges that together imply a forbidden one."""

from collections import deque

from kb.errors import ContradictionError
from kb.solver.problem import FORBIDDEN, FORCED, Problem, doubled_graph


def refuse_contradiction(problem: Problem) -> None:
    """Raise with the shortest chain of forced edges that ends in a forbidden pair, if any does."""
    forced = problem.pairs[problem.weights == FORCED]
    if not len(forced):
        return
    graph = doubled_graph(problem.size, forced)
    starts, heads = graph.indptr.tolist(), graph.indices.tolist()
    sources = set(forced[:, 0].tolist())
    listed = {
        (2 * u, 2 * v + swapped): weight
        for (u, v, swapped), weight in zip(problem.pairs.tolist(), problem.weights, strict=True)
        if u in sources
    }
    for source in sorted(2 * u for u in sources):
        paths, queue = {source: [source]}, deque([source])
        while queue:
            tail = queue.popleft()
            for head in heads[starts[tail] : starts[tail + 1]]:
                if head not in paths:
                    paths[head] = [*paths[tail], head]
                    queue.append(head)
                    if listed.get((source, head), problem.unlisted) == FORBIDDEN:
                        raise ContradictionError(_explain(problem, paths[head]))


def _explain(problem: Problem, path: list[int]) -> str:
    names = [
        f"{problem.names[node // 2] if problem.names else node // 2}{' (swapped)' * (node % 2)}"
        for node in path
    ]
    return (
        f"The forced edges {' ⇒ '.join(names)} imply {names[0]} ⇒ {names[-1]}, which is "
        "forbidden. Allow that pair, or stop forcing one edge of the chain."
    )
