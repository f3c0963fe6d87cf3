"""Scores solver.py, in the current folder, by the length of its round trip through 40 cities.

solver.py defines solve(cities). It gets a list of (x, y), and returns their indices in the trip's order.
"""

import math
import random
import runpy
import signal
import sys

TARGET = 650
SECONDS = 10


def main() -> int:
    chance = random.Random(1)
    cities = [(100 * chance.random(), 100 * chance.random()) for _ in range(40)]
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"FAIL: solver.py took over {SECONDS} seconds."))
    signal.alarm(SECONDS)
    solve = runpy.run_path("solver.py").get("solve")
    if solve is None:
        sys.exit("FAIL: solver.py must define solve(cities).")
    order = solve(list(cities))
    if isinstance(order, list) and len(order) > len(cities) and order[0] == order[-1]:
        order.pop()  # The way home may be spelt out.
    if not isinstance(order, list) or sorted(map(str, order)) != sorted(map(str, range(len(cities)))):
        sys.exit(f"FAIL: solve must return a list with each index from 0 to 39 once, not {order!r:.100}")
    length = sum(math.dist(cities[order[i - 1]], cities[order[i]]) for i in range(len(order)))
    passed = length <= TARGET
    print(f"{'PASS' if passed else 'FAIL'}: the length is {length:.1f}; the target is {TARGET} or less.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
