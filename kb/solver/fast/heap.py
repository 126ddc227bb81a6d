"""A binary heap in two arrays, for the shortest-path searches."""

from kb.arrays import Floats, Ints
from kb.solver.fast.kernel import helper


@helper
def push(keys: Floats, items: Ints, size: int, key: float, item: int) -> int:
    """Returns the new size."""
    place = size
    while place and keys[(place - 1) >> 1] > key:
        parent = (place - 1) >> 1
        keys[place], items[place], place = keys[parent], items[parent], parent
    keys[place], items[place] = key, item
    return size + 1


@helper
def pop(keys: Floats, items: Ints, size: int) -> int:
    """Removes the least entry, which is at 0, and returns the new size."""
    size -= 1
    place, child = 0, 1
    while child < size:
        if child + 1 < size and keys[child + 1] < keys[child]:
            child += 1
        if keys[size] <= keys[child]:
            break
        keys[place], items[place] = keys[child], items[child]
        place, child = child, 2 * child + 1
    keys[place], items[place] = keys[size], items[size]
    return size
