"""Faults in a call's buffers, counts, datatypes and displacements."""

import re
from collections.abc import Iterator

from .extents import elements, extent
from .procedures import DATA, HAS_ROOT
from .rank_faults import is_under_rank_test
from .sites import PATH, Edit, Site, squeeze, whole
from .syntax import Kind

# By the name after MPI_, on a 64-bit Linux.
PREDEFINED = {
    **dict.fromkeys(("CHAR", "UNSIGNED_CHAR", "SIGNED_CHAR"), ("character", 1)),
    **dict.fromkeys(("SHORT", "UNSIGNED_SHORT"), ("integer", 2)),
    **dict.fromkeys(("INT", "UNSIGNED", "INT32_T", "UINT32_T"), ("integer", 4)),
    **dict.fromkeys(("LONG", "UNSIGNED_LONG", "INT64_T", "UINT64_T"), ("integer", 8)),
    **dict.fromkeys(("LONG_LONG", "LONG_LONG_INT"), ("integer", 8)),
    "FLOAT": ("real", 4),
    "DOUBLE": ("real", 8),
}
REPLACEMENTS = ("INT", "LONG", "FLOAT", "DOUBLE")
UNTYPED = re.compile(r"MPI_(BYTE|PACKED)\b")
# MPI_INT, a project's HYPRE_MPI_REAL, or a trait such as TypeMap<T>::type.
NAMED_DATATYPE = re.compile(r"\w*MPI_\w*[A-Z]|.*<.*>.*")
NUMBERS = ("integer", "real")


def predefined(datatype: str) -> tuple[str, int] | None:
    return PREDEFINED.get(datatype.rpartition("MPI_")[2])


def another_datatype(site: Site) -> Iterator[Edit]:
    for data in site.buffers():
        datatype = site.arguments[data.datatype]
        element = elements(site.arguments[data.buffer])
        right = [predefined(datatype.text)]
        if element and element.category in NUMBERS and element.size:
            right.append((element.category, element.size))
        if UNTYPED.search(datatype.text) or not any(right):
            continue
        for name in REPLACEMENTS:
            # A wrapper's own INT may be of any width.
            if site.prefix and name == "INT" and ("integer", 8) in right:
                continue
            if PREDEFINED[name] not in right:
                yield datatype.becomes(f"{site.prefix}MPI_{name}")


def count_past_buffer(site: Site) -> Iterator[Edit]:
    for data in site.buffers():
        buffer, datatype = site.arguments[data.buffer], site.arguments[data.datatype]
        element = elements(buffer)
        if data.count is None or not element:
            continue
        if not NAMED_DATATYPE.fullmatch(datatype.text):
            continue
        known = predefined(datatype.text)
        size = 1 if UNTYPED.search(datatype.text) else known[1] if known else None
        if size != element.size and (size or element.category not in NUMBERS):
            continue
        count = site.arguments[data.count]
        if held := extent(site, buffer, count):
            beyond = str(int(held) + 1) if held.isdigit() else f"({held}) + 1"
            yield count.becomes(beyond)


def aliased_buffers(site: Site) -> Iterator[Edit]:
    if len(site.buffers()) != 2:
        return
    # In a branch for the other ranks, one of the two buffers is ignored.
    if site.procedure in HAS_ROOT and is_under_rank_test(site):
        return
    sent, received = (site.arguments[data.buffer] for data in site.buffers())
    if sent.text != received.text and not re.search(r"\+\+|--|=", received.text):
        if "scatter" in site.procedure.lower():
            yield received.becomes(sent.text)
        else:
            yield sent.becomes(received.text)


def stray_ampersand(site: Site) -> Iterator[Edit]:
    ignored = site.procedure in HAS_ROOT and is_under_rank_test(site)
    if ignored and len(DATA[site.procedure]) == 2:
        return
    for data in site.buffers():
        value = site.arguments[data.buffer].value
        if (
            value.kind in (Kind.NAME, Kind.MEMBER)
            and value.type.category == "pointer"
            and re.fullmatch(PATH, squeeze(site.source.spell(value)))
        ):
            yield Edit(value.begin, value.begin, "&")


def broken_sums(site: Site, array: str, counts: str) -> Iterator[Edit]:
    slot = rf"{whole(array)}\s*\[([^][;]+)\]"
    length = rf"{whole(counts)}\s*\[([^][;]+)\]"
    received = any(
        re.search("gather|alltoall", other.procedure.lower())
        and other.begin < site.begin
        and [other.arguments[d.buffer].text for d in other.buffers()][-1:] == [counts]
        for other in site.neighbours()
    )
    # displs[i] = displs[i - 1] + counts[i - 1]
    for found in site.search(rf"{slot}\s*=\s*({slot}\s*\+\s*){length}\s*;"):
        yield Edit(*found.span(2), "")
        if received and squeeze(found[1]) != squeeze(found[4]):
            yield Edit(*found.span(4), found[1])
    # displs[i] = counts[i - 1] + displs[i - 1]
    for found in site.search(rf"{slot}\s*=\s*{length}(\s*\+\s*{slot})\s*;"):
        yield Edit(*found.span(3), "")
    # displs[i] += displs[i - 1]
    for found in site.search(rf"{slot}\s*(\+=)\s*{slot}\s*;"):
        yield Edit(*found.span(2), "=")
    # displs[i] = sum; sum += counts[i]
    for found in site.search(rf"{slot}\s*=\s*(\w+)\s*;\s*\2\s*(\+=)\s*{length}\s*;"):
        yield Edit(*found.span(3), "=")


def broken_prefix_sum(site: Site) -> Iterator[Edit]:
    for data in site.buffers():
        if data.displacements is None:
            continue
        counts, array = (
            re.sub(r"^&|\[0\]$|\.(data|GetData|dataPtr)\(\)$", "", squeeze(each.text))
            for each in (site.arguments[data.displacements - i] for i in (1, 0))
        )
        edits = [e for e in broken_sums(site, array, counts) if e.end < site.begin]
        # An earlier sum may be overwritten before the call.
        for edit in edits:
            if ";" not in site.source.between(edit.end, edits[-1].begin):
                yield edit
