"""Collectives that only one rank calls."""

import re
from collections.abc import Iterable, Iterator

from .extents import changes
from .sites import Edit, Site, squeeze, whole
from .syntax import Kind

RANK_QUERY = re.compile(r"MPI_Comm_rank\s*\(([^,()]+),\s*&\s*(\w+)\s*\)")
RANK_LIKE = re.compile(r"rank|root|master|\bme\b|\bmy_?(id|pe|proc)|_id\b", re.I)

# A communicator's text, and the variable that is given the rank in it.
Ranks = set[tuple[str, str]]


def rank_variables(texts: Iterable[str]) -> Ranks:
    return {
        (squeeze(found[1]), found[2])
        for text in texts
        for found in RANK_QUERY.finditer(text)
    }


def is_under_rank_test(site: Site, rank: str | None = None) -> bool:
    return any(
        RANK_LIKE.search(head) or (rank and re.search(whole(rank), head))
        for head in site.conditions()
    )


def local_ranks(site: Site, comm: str) -> Iterator[str]:
    """Those that the function asks for on every way to the call."""
    for query in site.neighbours():
        if query.procedure != "Comm_rank" or query.begin > site.begin:
            continue
        asked, address = (squeeze(argument.text) for argument in query.arguments)
        block = next(n for n in query.call.ancestors() if n.kind == Kind.BLOCK)
        rank = address.removeprefix("&")
        if asked == comm and rank != address and block.holds(site.begin):
            if not any(query.end < at < site.begin for at in changes(site, rank)):
                yield rank


def shared_ranks(site: Site, comm: str, ranks: Ranks) -> Iterator[str]:
    """Globals and members that the function reads, and another one asks for."""
    for rank in sorted(rank for asked, rank in ranks if asked == comm):
        mentions = site.search(whole(rank))
        if not mentions or changes(site, rank):
            continue
        *_, use = site.function.around(mentions[0].start())
        if use.kind == Kind.MEMBER or (
            use.kind == Kind.NAME and use.declaration.has_static_storage
        ):
            yield rank


def collective_under_rank_test(site: Site, ranks: Ranks) -> Iterator[Edit]:
    comm = squeeze(site.arguments[-1].text)
    statement, code = site.call, site.source
    # As in `status = MPI_Barrier(comm);`
    if statement.parent and statement.parent.kind == Kind.BINARY:
        statement = statement.parent
    semicolon = re.compile(r"\s*;").match(code.code, site.end)
    before = code.between(site.function.begin, statement.begin).rstrip()
    if "SELF" in comm or not semicolon or not before.endswith((*";{})", "else")):
        return
    for rank in [*local_ranks(site, comm), *shared_ranks(site, comm, ranks)][:1]:
        if not is_under_rank_test(site, rank):
            text = code.between(statement.begin, semicolon.end())
            guarded = f"{{ if ({rank} == 0) {text} }}"
            yield Edit(statement.begin, semicolon.end(), guarded)
