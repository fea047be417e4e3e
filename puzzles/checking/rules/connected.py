from collections.abc import Iterator

from ...rules.connected import Connected
from ...rules.no_loops import NoLoops
from ..ledger import Fact, Ledger
from ..tiling import Tiling


def faults(rule: Connected, tiling: Tiling) -> Iterator[str]:
    if (regions := tiling.regions(rule.terrain).count) != 1:
        yield f"{rule.terrain} forms {regions} regions, not one"


def facts(rule: Connected, ledger: Ledger) -> Iterator[Fact]:
    text = f"a single {rule.terrain} region of n segments needs n - 1 pairs of contacts"
    terms = ledger.terms(lambda entry: sum(entry.spare_contacts(rule.terrain)))
    yield Fact(f"joins all {rule.terrain}", text, terms, -2)
    if NoLoops(rule.terrain) in ledger.in_force(NoLoops) and ledger.fills_frame and ledger.always_joins(rule.terrain):
        text = f"a single {rule.terrain} region of n segments has a loop if it has n pairs of contacts"
        yield Fact(f"tree {rule.terrain}", text, terms, most=-2)
