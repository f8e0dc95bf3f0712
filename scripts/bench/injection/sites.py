"""The MPI calls that are written, and compiled in, in one source file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lib.checkout import MPI_CALL

from .procedures import DATA, Data
from .syntax import FUNCTIONS, LOOPS, Kind, Node, Tree

NOT_CODE = re.compile(
    r"//[^\n]*|/\*.*?\*/"
    r'|"(?:\\.|[^"\\\n])*"'
    r"|'(?:\\.|[^'\\\n])'"
    r"|^[ \t]*#(?:\\\r?\n|/\*.*?\*/|[^\n])*",
    re.DOTALL | re.MULTILINE,
)
# A variable or a chain of members.
PATH = r"[A-Za-z_]\w*(?:(?:\.|->)\w+)*"
NO_BUFFER = re.compile(r"MPI_IN_PLACE|MPI_BOTTOM|\bNULL\b|\bnullptr\b|^0$")


def blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def code_only(text: str) -> str:
    """Spaces in place of comments, strings and directives."""
    return NOT_CODE.sub(lambda found: blank(found[0]), text)


def squeeze(text: str) -> str:
    return "".join(text.split())


def whole(path: str) -> str:
    """A pattern for the path where it is no part of a longer name."""
    return rf"(?<![\w.])(?<!->){re.escape(path)}(?!\w)"


def split_arguments(code: str, begin: int) -> list[tuple[int, int]]:
    """The ranges between an opening parenthesis, the commas and its partner."""
    ranges, depth = [], 0
    for offset in range(begin, len(code)):
        if depth == 0 and code[offset] in ",)":
            ranges.append((begin, offset))
            begin = offset + 1
            if code[offset] == ")":
                return ranges
        depth += (code[offset] in "([{") - (code[offset] in ")]}")
    return []


@dataclass(frozen=True)
class Edit:
    begin: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        """Keeps the lines' numbers, by which old warnings are known again."""
        begin, end = self.begin, self.end
        lost = source.count("\n", begin, end) - self.text.count("\n")
        return source[:begin] + self.text + "\n" * lost + source[end:]


@dataclass(frozen=True)
class Argument:
    begin: int
    end: int
    text: str
    # Without its casts.
    value: Node

    def becomes(self, text: str) -> Edit:
        return Edit(self.begin, self.end, text)


@dataclass(frozen=True)
class Site:
    source: "Source"
    prefix: str
    procedure: str
    call: Node
    function: Node
    arguments: list[Argument]
    begin: int
    end: int

    def buffers(self) -> list[Data]:
        """Those that carry data: not null, in place or of count 0."""
        texts = [argument.text for argument in self.arguments]
        return [
            data
            for data in DATA.get(self.procedure, [])
            if data.datatype < len(texts)
            and not NO_BUFFER.search(texts[data.buffer])
            and (data.count is None or texts[data.count] != "0")
        ]

    def neighbours(self) -> list["Site"]:
        """All calls of its function, itself included."""
        return [site for site in self.source.sites if site.function is self.function]

    def loops(self) -> list[Node]:
        return [node for node in self.call.ancestors() if node.kind in LOOPS]

    def conditions(self) -> list[str]:
        """The heads of the branches and loops around it."""
        return [
            self.source.spell(head)
            for node in self.call.ancestors()
            if node.kind in (Kind.IF, Kind.SWITCH, *LOOPS)
            for head in node.children[: 1 if node.kind == Kind.IF else -1]
            if not head.holds(self.begin)
        ]

    def search(self, pattern: str) -> list[re.Match[str]]:
        """The matches in its function."""
        begin, end = self.function.begin, self.function.end
        return list(re.compile(pattern).finditer(self.source.code, begin, end))


class Source:
    def __init__(self, text: str, tree: Tree) -> None:
        self.code = code_only(text)
        for begin, end in tree.skipped:
            self.code = Edit(begin, end, blank(text[begin:end])).apply(self.code)
        self.sites = list(self.find_sites(tree.root))

    def between(self, begin: int, end: int) -> str:
        return self.code[begin:end]

    def spell(self, node: Node) -> str:
        return " ".join(self.between(node.begin, node.end).split())

    def argument(self, begin: int, end: int, node: Node) -> Argument:
        text = self.between(begin, end)
        begin, end = end - len(text.lstrip()), begin + len(text.rstrip())
        return Argument(begin, end, " ".join(text.split()), node.without_casts())

    def find_sites(self, root: Node) -> Iterator[Site]:
        for name in MPI_CALL.finditer(self.code):
            begin = name.start()
            around = list(root.around(begin))
            calls = [n for n in around if n.kind == Kind.CALL and n.begin == begin]
            functions = [node for node in around if node.kind in FUNCTIONS]
            ranges = split_arguments(self.code, name.end())
            if not calls or not functions or not ranges:
                continue
            nodes = calls[0].children[1:]
            if len(nodes) == len(ranges):
                arguments = [self.argument(*at, n) for at, n in zip(ranges, nodes)]
                place = begin, ranges[-1][1] + 1
                yield Site(
                    self, name[1], name[2], calls[0], functions[-1], arguments, *place
                )
