"""Dropped commits and waits."""

import re
from collections.abc import Iterator

from .procedures import DATA, NONBLOCKING
from .sites import PATH, Argument, Edit, Site, squeeze, whole
from .syntax import Kind

CONSTRUCTOR = re.compile(r"Type_(contiguous|h?(vector|indexed)|struct|create_[^f].*)")
# What precedes a variable that is declared, released or tested for null.
HARMLESS_CONTEXT = re.compile(r"MPI_Request\b|[fF]ree|delete|if\s*\(\s*!?$")
COMPLETION = re.compile(r"(Wait|Test)(all|any|some)?|Request_free")


def dropped(site: Site) -> Edit:
    return Edit(site.begin, site.end, "MPI_SUCCESS")


def dropped_commit(site: Site) -> Iterator[Edit]:
    address = squeeze(site.arguments[0].text)
    handle = address[1:] if address.startswith("&") else f"*{address}"

    def naming(sites: list[Site]) -> list[Site]:
        return [s for s in sites if squeeze(s.arguments[-1].text) == address]

    def uses(other: Site) -> bool:
        types = (other.arguments[data.datatype] for data in other.buffers())
        return any(squeeze(each.text) == handle for each in types)

    local = naming(site.neighbours())
    earlier = [other for other in local if other.begin < site.begin]
    if not earlier or not CONSTRUCTOR.fullmatch(earlier[-1].procedure):
        return
    # The next call that takes its address commits, frees or replaces it.
    until = min((s.begin for s in local if s.begin > site.begin), default=None)
    users = [
        other
        for other in site.neighbours()
        if site.begin < other.begin < (until or site.function.end)
    ]
    commits = [s for s in naming(site.source.sites) if s.procedure == "Type_commit"]
    if not is_local(site.arguments[0]) and until is None and len(commits) == 1:
        users = site.source.sites
    if any(map(uses, users)):
        yield dropped(site)


def is_local(argument: Argument) -> bool:
    """Whether it lies in a variable of the function's own."""
    node = argument.value
    while node.kind != Kind.NAME and node.children:
        node = node.children[0]
    declared = node.declaration
    return (
        node.kind == Kind.NAME
        and declared.kind == Kind.VARIABLE
        and not declared.has_static_storage
        and declared.type.category != "reference"
    )


def is_private(site: Site, requests: Argument, name: str) -> bool:
    """Whether nothing but the function's MPI calls can complete the requests."""
    if not is_local(requests) or not name.isidentifier():
        return False
    for found in site.search(whole(name)):
        if any(s.begin <= found.start() < s.end for s in site.neighbours()):
            continue
        before = site.source.between(site.function.begin, found.start())
        before = re.split("[;{}]", before)[-1]
        after = site.source.between(found.end(), site.function.end).partition(";")[0]
        if after.lstrip().startswith("="):
            if not re.search(r"[aA]lloc|\bnew\b|NULL|nullptr", after):
                return False
        elif not HARMLESS_CONTEXT.search(before) and "REQUEST_NULL" not in after:
            return False
    return True


def dropped_wait(site: Site) -> Iterator[Edit]:
    requests = site.arguments[0 if site.procedure == "Wait" else 1]
    path = re.search(PATH, requests.text)
    if not path:
        return
    name = path[0].removesuffix(".data")
    users = [
        other
        for other in site.neighbours()
        if other.procedure in NONBLOCKING or COMPLETION.fullmatch(other.procedure)
        if re.search(whole(name), site.source.between(other.begin, other.end))
    ]
    before = [other for other in users if other.begin < site.begin]
    after = [other for other in users if other.begin > site.begin]
    if not before or before[-1].procedure not in DATA:
        return
    # In a loop, the calls above follow it too.
    for loop in site.loops():
        after += [other for other in before if loop.holds(other.begin)]
    started = squeeze(before[-1].arguments[-1].text)
    overwritten = (
        bool(after)
        and after[0].procedure in NONBLOCKING
        and squeeze(after[0].arguments[-1].text) == started
        and re.fullmatch(rf"&?{PATH}(\[\d+\])?", started)
    )
    completed = any(COMPLETION.fullmatch(other.procedure) for other in after)
    if overwritten or (not completed and is_private(site, requests, name)):
        yield dropped(site)
