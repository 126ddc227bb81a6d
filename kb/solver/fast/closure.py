"""Transitive graphs, built by inserting edges with all that they imply, and improved locally."""

from typing import NamedTuple

import numpy as np

from kb.arrays import Floats, Ints, Pairs, pair_keys
from kb.solver.fast.graph import NEVER, Graph, flatten
from kb.solver.fast.heap import pop, push
from kb.solver.fast.kernel import helper, kernel
from kb.solver.problem import Problem

# A link's `ways` has a bit for the direct edge and a bit for the reversed one.
_DIRECT, _BOTH = 1, 3
_TAIL, _HEAD, _WAYS, _NEXT_OUT, _NEXT_IN, _SAVED_WAYS, _NEXT_CHANGED = range(7)
_FIRST_OUT, _FIRST_IN, _LINK_TO, _RUINED, _BELOW, _BELOW_WAYS, _ABOVE, _ABOVE_WAYS = range(8)
_LINKS, _FIRST_CHANGED, _WORK, _IS_FULL = range(4)
_END = _UNCHANGED = 0
_MOST_RUINED = 8


class State(NamedTuple):
    """A row for each link, from 1, and for each predicate, with the columns named above.

    Each predicate is linked to itself. A link that loses its edges stays in its lists, and the
    links that a move has changed form one more list, so that the move can be undone.
    """

    links: Ints
    nodes: Ints
    counters: Ints
    keys: Floats
    items: Ints


class Closure:
    """A transitive graph that has every forced edge and no forbidden one."""

    def __init__(self, graph: Graph, priority: Floats, trusted: float) -> None:
        """Insert the edges by rising priority: those below `trusted` if at all possible, and the
        others if they gain weight. Forced edges come first, and infinite priority means never."""
        priority = _forced_first(graph, priority)
        size, edges = len(graph.edge_start) - 1, len(priority)
        wanted = int((priority < np.inf).sum())
        self._graph, room = graph, 2 * (size + edges)
        while True:
            links, nodes = np.zeros((room, 7), np.int64), np.zeros((size, 8), np.int64)
            selves = np.arange(size)
            links[1 : size + 1, :_WAYS], links[1 : size + 1, _WAYS] = selves[:, None], _DIRECT
            nodes[:, :_LINK_TO] = selves[:, None] + 1
            # An array in sorted order is a heap.
            order = np.argsort(priority, kind="stable")
            self._state = State(links, nodes, np.array([size + 1, 0, 0, 0]), priority[order], order)
            self.objective = _insert_queued(graph, self._state, wanted, trusted)
            if not self._state.counters[_IS_FULL]:
                break
            room *= 4

    @property
    def work(self) -> int:
        return int(self._state.counters[_WORK])

    def edges(self) -> Pairs:
        links = self._state.links[: self._state.counters[_LINKS]]
        direct = links[(links[:, _WAYS] & _DIRECT > 0) & (links[:, _TAIL] != links[:, _HEAD])]
        edges = np.concatenate([direct, links[links[:, _WAYS] > _DIRECT]])[:, :3]
        edges[:, 2] = np.arange(len(edges)) >= len(direct)
        return edges

    def improve(self, seeds: Ints, priority: Floats, noise: Floats, budget: int) -> int:
        """Around each seed, take some predicates' edges out and insert them in a noisy order.

        `noise` holds random numbers below 1. Returns the work done.
        """
        graph, state = self._graph, self._state
        if state.counters[_IS_FULL]:
            self._state = state = state._replace(
                links=np.concatenate([state.links, 0 * state.links])
            )
            state.counters[_IS_FULL] = 0
        ends = np.concatenate([graph.edge_tail, graph.edge_head >> 1])
        # A loop touches its predicate once: its second end goes past the last predicate.
        ends[len(priority) :][graph.edge_tail == graph.edge_head >> 1] = len(state.nodes)
        order = np.argsort(ends, kind="stable")
        start = ends[order].searchsorted(np.arange(len(state.nodes) + 1))
        touching, limit = order % len(priority), self.work + budget
        priority = _forced_first(graph, priority)
        self.objective += _improve(graph, state, start, touching, seeds, priority, noise, limit)
        return self.work - limit + budget


def _forced_first(graph: Graph, priority: Floats) -> Floats:
    return np.where(graph.edge_variable == NEVER, -np.inf, priority)


def greedy_closure(problem: Problem, preferred: Pairs) -> Pairs:
    """A transitive graph from the preferred edges first, and the heaviest first among those."""
    graph, _ = flatten(problem)
    is_preferred = np.isin(pair_keys(problem.pairs[problem.weights > 0]), pair_keys(preferred))
    priority = 1 / (1 + graph.edge_weight) + ~is_preferred
    return Closure(graph, priority, trusted=0).edges()


@helper
def _weigh(graph: Graph, tail: int, head: int, ways: int) -> float:
    """The weight of these edges between two predicates. Forced edges weigh nothing."""
    low, end = graph.listed_start[tail], graph.listed_start[tail + 1]
    count = end - low
    while count > 1:
        low += (count >> 1) * (graph.listed_head[low + (count >> 1) - 1] < 2 * head)
        count -= count >> 1
    total = 0.0
    for swapped in range(2):
        weight = graph.unlisted
        if low < end and graph.listed_head[low] == 2 * head + swapped:
            weight = graph.listed_weight[low]
            low += 1
        if ways >> swapped & 1 and weight < np.inf:
            total += weight
    return total


@helper
def _compose(first: int, second: int) -> int:
    return _BOTH if first == _BOTH or second == _BOTH else 1 + (first != second)


@helper
def _set_ways(links: Ints, counters: Ints, link: int, ways: int) -> None:
    if links[link, _SAVED_WAYS] == _UNCHANGED:
        links[link, _SAVED_WAYS] = links[link, _WAYS] + 1
        links[link, _NEXT_CHANGED], counters[_FIRST_CHANGED] = counters[_FIRST_CHANGED], link
    links[link, _WAYS] = ways


@kernel
def _insert_queued(graph: Graph, state: State, size: int, trusted: float) -> float:
    """Insert the edges in the heap. Returns the weight gained; -inf if a forced edge failed."""
    links, nodes, counters, keys, items = state
    gained, work = 0.0, 0
    while size:
        is_trusted, edge = keys[0] < trusted, items[0]
        size = pop(keys, items, size)
        tail, head = graph.edge_tail[edge], graph.edge_head[edge] >> 1
        ways = 1 << (graph.edge_head[edge] & 1)

        link = nodes[tail, _FIRST_OUT]
        while link != _END and links[link, _HEAD] != head:
            link, work = links[link, _NEXT_OUT], work + 1
        if links[link, _WAYS] & ways:
            continue
        below = above = 0
        link = nodes[head, _FIRST_OUT]
        while link != _END:
            if links[link, _WAYS]:
                nodes[above, _ABOVE], nodes[above, _ABOVE_WAYS] = (
                    links[link, _HEAD],
                    links[link, _WAYS],
                )
                above += 1
                # Closing a cycle with an odd number of swaps makes all of it symmetric.
                if links[link, _HEAD] == tail and _compose(ways, links[link, _WAYS]) != _DIRECT:
                    ways = _BOTH
            link, work = links[link, _NEXT_OUT], work + 1
        link = nodes[tail, _FIRST_IN]
        while link != _END:
            if links[link, _WAYS]:
                nodes[below, _BELOW] = links[link, _TAIL]
                nodes[below, _BELOW_WAYS] = _compose(links[link, _WAYS], ways)
                below += 1
            link, work = links[link, _NEXT_IN], work + 1

        # The first pass weighs what the edge implies, and the second adds it.
        gain = 0.0
        for is_adding in range(2):
            for index in range(below):
                source, to_head = nodes[index, _BELOW], nodes[index, _BELOW_WAYS]
                link = nodes[source, _FIRST_OUT]
                while link != _END:
                    nodes[links[link, _HEAD], _LINK_TO] = link
                    link, work = links[link, _NEXT_OUT], work + 1
                for place in range(above):
                    target = nodes[place, _ABOVE]
                    link = nodes[target, _LINK_TO]
                    if links[link, _TAIL] != source:  # left there by another source
                        link = _END
                    new = _compose(to_head, nodes[place, _ABOVE_WAYS]) & ~links[link, _WAYS]
                    if new and not is_adding:
                        gain, work = gain + _weigh(graph, source, target, new), work + 8
                    elif new:
                        if link == _END:
                            link, counters[_LINKS] = counters[_LINKS], counters[_LINKS] + 1
                            links[link, _TAIL], links[link, _HEAD] = source, target
                            links[link, _NEXT_OUT] = nodes[source, _FIRST_OUT]
                            links[link, _NEXT_IN] = nodes[target, _FIRST_IN]
                            nodes[source, _FIRST_OUT] = nodes[target, _FIRST_IN] = link
                        _set_ways(links, counters, link, links[link, _WAYS] | new)
                if gain == -np.inf:
                    break
            if is_adding:
                gained += gain
            elif gain == -np.inf or (gain <= 0 and not is_trusted):
                if graph.edge_variable[edge] == NEVER:
                    gained, size = -np.inf, 0
                break
            elif counters[_LINKS] + below * above > len(links):
                gained, size, counters[_IS_FULL] = -np.inf, 0, 1
                break
    counters[_WORK] += work
    return gained


@kernel
def _improve(
    graph: Graph,
    state: State,
    start: Ints,
    touching: Ints,
    seeds: Ints,
    priority: Floats,
    noise: Floats,
    limit: int,
) -> float:
    """Taking a predicate's edges out keeps a graph transitive. A move that loses is undone."""
    links, nodes, counters, keys, items = state
    gained, change, draw, move = 0.0, 0.0, 0, 0
    while True:
        link = counters[_FIRST_CHANGED]
        while link != _END:
            if change < 0:
                links[link, _WAYS] = links[link, _SAVED_WAYS] - 1
            links[link, _SAVED_WAYS], link = _UNCHANGED, links[link, _NEXT_CHANGED]
        counters[_FIRST_CHANGED] = _END
        gained += max(change, 0.0)
        if move == len(seeds) or counters[_WORK] > limit or counters[_IS_FULL]:
            return gained

        node, change, size = seeds[move], 0.0, 0
        move += 1
        stamp = counters[_WORK] = counters[_WORK] + 1
        spread = noise[(draw + 1) % len(noise)]
        for _ in range(1 + int(noise[(draw + 2) % len(noise)] ** 2 * _MOST_RUINED)):
            if nodes[node, _RUINED] != stamp:
                for first, following in ((_FIRST_OUT, _NEXT_OUT), (_FIRST_IN, _NEXT_IN)):
                    link = nodes[node, first]
                    while link != _END:
                        tail, head = links[link, _TAIL], links[link, _HEAD]
                        kept = _DIRECT * (tail == head)
                        if links[link, _WAYS] != kept:
                            change -= _weigh(graph, tail, head, links[link, _WAYS] ^ kept)
                            _set_ways(links, counters, link, kept)
                        link = links[link, following]
                for place in range(start[node], start[node + 1]):
                    edge, draw = touching[place], draw + 1
                    other = graph.edge_tail[edge] + (graph.edge_head[edge] >> 1) - node
                    if nodes[other, _RUINED] != stamp:
                        key = priority[edge] + 2 * spread * noise[draw % len(noise)]
                        size = push(keys, items, size, key, edge)
                nodes[node, _RUINED] = stamp
            draw += 3
            degree = start[node + 1] - start[node]
            edge = touching[start[node] + int(noise[draw % len(noise)] * degree)]
            node = graph.edge_tail[edge] + (graph.edge_head[edge] >> 1) - node
        counters[_WORK] += 8 * size
        change += _insert_queued(graph, state, size, 0.0)
