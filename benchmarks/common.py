"""Seeded text, timing and tables."""

import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

SHARED = Path(__file__).parent.parent.parent / "shared" / "data"


def sentences(seed: int, count: int, *, chinese: bool = False) -> list[str]:
    """Words follow Zipf's law, as real ones do."""
    chance = random.Random(0)
    if chinese:
        words = [
            "".join(chr(0x4E00 + int(chance.paretovariate(0.25)) % 4000) for _ in range(2))
            for _ in range(5000)
        ]
    else:
        letters = "eeeeetttaaooiinnsshhrrdlcumwfgypbvk"
        words = ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(5000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    chance.seed(seed)
    made = []
    for _ in range(count):
        first, second = (chance.choices(words, cum_weights=weights, k=chance.randint(5, 9)) for _ in range(2))
        figure = chance.randint(10, 9999)
        if chinese:
            made.append(f"{''.join(first)}，第{figure}項「{''.join(second)}」。")
        else:
            made.append(f"The {' '.join(first)}, {figure} “{' '.join(second)}”.")
    return made


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_time(action: Callable[[], object], runs: int = 7) -> float:
    return statistics.median(timed(action) for _ in range(runs))


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()
