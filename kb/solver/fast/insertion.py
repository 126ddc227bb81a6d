"""Inserts edges into a transitive graph, each with all that it implies."""

import numpy as np

from kb.arrays import Ints
from kb.solver.fast import links as at
from kb.solver.fast.graph import NEVER, Graph
from kb.solver.fast.heap import pop
from kb.solver.fast.kernel import helper, kernel
from kb.solver.fast.links import END, HUB, State, add_link, compose, find_link, set_ways, weigh

_WORK_OF_WEIGHING, _WORK_OF_FINDING = 8, 4


@kernel
def insert_queued(graph: Graph, state: State, trusted: float, limit: int) -> float:
    """Insert edges from the heap until the work reaches the limit, but every forced one.

    Returns the weight gained; -inf if a forced edge failed or the links are full.
    """
    links, nodes, buckets, counters, keys, items = state
    gained, size, work = 0.0, counters[at.QUEUED], counters[at.WORK]
    while size and (work < limit or keys[0] == -np.inf):
        is_trusted, edge = keys[0] < trusted, items[0]
        size = pop(keys, items, size)
        tail, head = graph.edge_tail[edge], graph.edge_head[edge] >> 1
        ways = 1 << (graph.edge_head[edge] & 1)

        if nodes[tail, at.LINKS_OUT] > HUB:
            link, work = find_link(links, nodes, buckets, tail, head), work + _WORK_OF_FINDING
        else:
            link = nodes[tail, at.FIRST_OUT]
            while link != END and links[link, at.HEAD] != head:
                link, work = links[link, at.NEXT_OUT], work + 1
        if links[link, at.WAYS] & ways:
            continue
        is_forced = graph.edge_variable[edge] == NEVER
        if max(nodes[tail, at.LINKS_IN], nodes[head, at.LINKS_OUT]) > HUB and not is_forced:
            is_hopeless, steps = _is_hopeless(graph, links, nodes, buckets, tail, head, ways)
            work += steps
            if is_hopeless:
                continue

        below = above = 0
        link = nodes[head, at.FIRST_OUT]
        while link != END:
            onward = links[link, at.WAYS]
            if onward:
                nodes[above, at.ABOVE], nodes[above, at.ABOVE_WAYS] = links[link, at.HEAD], onward
                above += 1
                # Closing a cycle with an odd number of swaps makes all of it symmetric.
                if links[link, at.HEAD] == tail and compose(ways, onward) != at.DIRECT:
                    ways = at.BOTH
            link, work = links[link, at.NEXT_OUT], work + 1
        link = nodes[tail, at.FIRST_IN]
        while link != END:
            if links[link, at.WAYS]:
                nodes[below, at.BELOW] = links[link, at.TAIL]
                nodes[below, at.BELOW_WAYS] = compose(links[link, at.WAYS], ways)
                below += 1
            link, work = links[link, at.NEXT_IN], work + 1

        # The first pass weighs what the edge implies, and the second adds it.
        gain = 0.0
        for is_adding in range(2):
            for index in range(below):
                source, to_head = nodes[index, at.BELOW], nodes[index, at.BELOW_WAYS]
                is_hub = nodes[source, at.LINKS_OUT] > HUB + _WORK_OF_FINDING * above
                link = END if is_hub else nodes[source, at.FIRST_OUT]
                while link != END:
                    nodes[links[link, at.HEAD], at.LINK_TO] = link
                    link, work = links[link, at.NEXT_OUT], work + 1
                for place in range(above):
                    target = nodes[place, at.ABOVE]
                    link = nodes[target, at.LINK_TO]
                    if is_hub:
                        link = find_link(links, nodes, buckets, source, target)
                        work += _WORK_OF_FINDING
                    elif links[link, at.TAIL] != source:  # left there by another source
                        link = END
                    new = compose(to_head, nodes[place, at.ABOVE_WAYS]) & ~links[link, at.WAYS]
                    if new and not is_adding:
                        gain += weigh(graph, source, target, new)
                        work += _WORK_OF_WEIGHING
                    elif new:
                        if link == END:
                            link = add_link(links, nodes, counters, source, target)
                        set_ways(links, counters, link, links[link, at.WAYS] | new)
                if gain == -np.inf:
                    break
            if is_adding:
                gained += gain
            elif gain == -np.inf or (gain <= 0 and not is_trusted):
                if is_forced:
                    gained, size = -np.inf, 0
                break
            elif counters[at.LINKS] + below * above > len(links):
                gained, size, counters[at.IS_FULL] = -np.inf, 0, 1
                break
    counters[at.QUEUED], counters[at.WORK] = size, work
    return gained


@helper
def _is_hopeless(
    graph: Graph, links: Ints, nodes: Ints, buckets: Ints, tail: int, head: int, ways: int
) -> tuple[bool, int]:
    """Whether an edge at a hub surely loses weight, which a few of the hub's links may show.

    It gains no more than all the positive weight at its shorter side. Also returns the work done.
    """
    is_wide_below = nodes[tail, at.LINKS_IN] > nodes[head, at.LINKS_OUT]
    # A side's first link, where its list goes on, its links' far end, and the weight at that end.
    below = nodes[tail, at.FIRST_IN], at.NEXT_IN, at.TAIL, 0
    above = nodes[head, at.FIRST_OUT], at.NEXT_OUT, at.HEAD, 1
    link, following, end, side = above if is_wide_below else below
    hope, work = 0.0, 0
    while link != END:
        if links[link, at.WAYS]:
            hope += graph.weight_at[side, links[link, end]]
        link, work = links[link, following], work + 1
    link, following, end, side = below if is_wide_below else above
    while link != END and hope >= 0:
        if links[link, at.WAYS]:
            source, target = (links[link, end], head) if is_wide_below else (tail, links[link, end])
            present = links[find_link(links, nodes, buckets, source, target), at.WAYS]
            new = compose(links[link, at.WAYS], ways) & ~present
            hope += min(weigh(graph, source, target, new), 0.0)
        link, work = links[link, following], work + _WORK_OF_WEIGHING + _WORK_OF_FINDING
    return hope < 0, work
