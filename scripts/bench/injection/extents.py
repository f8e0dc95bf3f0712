"""How many elements a buffer holds, where its function's text says so."""

import re

from .sites import PATH, Argument, Site, squeeze, whole
from .syntax import Kind, Type

SIZEOF = r"sizeof ?\((?P<type>[^()]+)\)"
COUNT = r"(?P<count>.+?)"
ALLOCATIONS = [
    rf"(?:\(.*?\) ?)?\w*[mM]alloc ?\( ?{COUNT} ?\* ?{SIZEOF} ?\)",
    rf"(?:\(.*?\) ?)?\w*[mM]alloc ?\( ?{SIZEOF} ?\* ?{COUNT} ?\)",
    rf"(?:\(.*?\) ?)?\w*[cC]alloc ?\( ?{COUNT} ?, ?{SIZEOF} ?\)",
    rf"\w*TAlloc ?\((?P<type>[^,]+), ?{COUNT} ?(?:, ?\w*MEMORY\w* ?)?\)",
    rf"new (?P<type>[\w: ]+)\[{COUNT}\]",
]
CONTAINER_DATA = rf"({PATH})\.data\(\)|&({PATH})\[0\]"
ASSIGNS = r"\s*(?:[-+*/%|&^]|<<|>>)?=(?!=)|\s*\+\+|\s*--"


def elements(buffer: Argument) -> Type | None:
    found = buffer.value.type.inner
    while found and found.category == "array":
        found = found.inner
    return found


def changes(site: Site, path: str) -> list[int]:
    """Where the function may write the variable."""
    name = whole(path)
    pattern = rf"{name}(?:{ASSIGNS})|(?:\+\+|--|(?<!&)&)\s*{name}(?!\s*\[)"
    return [found.start() for found in site.search(pattern)]


def keeps_its_value(site: Site, expression: str, since: int) -> bool:
    if re.search(r"\w ?\(|[=,]|\+\+|--", expression):
        return False
    until = max([site.end, *(n.end for n in site.loops() if not n.holds(since))])
    names = re.findall(PATH, expression)
    return not any(since < at < until for name in names for at in changes(site, name))


def is_one_factor(expression: str) -> bool:
    """Not so `n + 1` in `n + 1 * sizeof(int)`."""
    return not re.search(r"[+?<]|-(?!>)", re.sub(r"\(.*\)", "", expression))


def allocated(site: Site, pointer: str) -> str | None:
    """The count of the one allocation that the pointer is given."""
    given = [
        found
        for found in site.search(rf"{whole(pointer)}\s*=(?!=)\s*([^;]+);")
        if not re.match(r"(NULL|nullptr|0)\s*(,|$)", found[1])
    ]
    moved = site.search(rf"{whole(pointer)}\s*(?:[-+]=|\+\+|--)|&{whole(pointer)}[,)]")
    if len(given) != 1 or moved or given[0].end() > site.begin:
        return None
    for pattern in ALLOCATIONS:
        found = re.fullmatch(pattern, " ".join(given[0][1].split()))
        if not found or "sizeof" in found["count"]:
            continue
        count = found["count"].strip()
        if "malloc" in found[0].lower() and not is_one_factor(count):
            return None
        return count if keeps_its_value(site, count, given[0].end()) else None
    return None


def extent(site: Site, buffer: Argument, count: Argument) -> str | None:
    """An expression for the number of elements, which is valid at the call."""
    value, element = buffer.value, elements(buffer)
    text = squeeze(site.source.spell(value))
    if not element or not element.size:
        return None
    if container := re.fullmatch(CONTAINER_DATA, text):
        size = f"{container[1] or container[2]}.size()"
        if container[1] or size == squeeze(count.text):
            return size
    if value.kind == Kind.UNARY and re.fullmatch(f"&{PATH}", text):
        value = value.children[0].without_casts()
        declared = value.declaration.type
        if declared.category == "reference" or value.type.category == "pointer":
            return None
    elif not re.fullmatch(PATH, text):
        return None
    elif value.type.category == "pointer":
        return allocated(site, text)
    elif value.type.category == "array" and not value.type.size:
        return f"sizeof({text}) / {element.size}"
    return str(value.type.size // element.size) if value.type.size else None
