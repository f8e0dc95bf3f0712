"""Parses the sources that mpi-tidy sends, and answers with their trees.

Each message is its length in bytes, a newline and the bytes. The first answer
is the interpreter's version. Tree.h describes the nodes. No source is run.
"""

from __future__ import annotations

import ast
import io
import json
import sys
import tokenize
from typing import Any, List

Tree = List[Any]

ABSENT: Tree = ["Absent", 0, 0, ""]
# mpi-tidy walks the tree by recursion.
DEEPEST = 160
# A file without any of these needs no tree.
SIGNS = (b"mpi4py", b"MPI", b"Get_rank", b"Get_size", b"Allreduce", b"Bcast")

# The nodes whose children are simply these fields. A list becomes a group,
# unless it is starred.
PLAIN = {
    "Assert": ("Assert", "test"),
    "Assign": ("Assign", "targets value"),
    "Attribute": ("Attribute", "value"),
    "AugAssign": ("Update", "target value"),
    "BinOp": ("Binary", "left right"),
    "BoolOp": ("Logical", "*values"),
    "Break": ("Break", ""),
    "Call": ("Call", "func *args *keywords"),
    "Continue": ("Continue", ""),
    "Delete": ("Delete", "*targets"),
    "Expr": ("Expression", "value"),
    "ExtSlice": ("Tuple", "*dims"),
    "For": ("For", "target iter body orelse"),
    "FormattedValue": ("Format", "value"),
    "GeneratorExp": ("Generator", "elt *generators"),
    "If": ("If", "test body orelse"),
    "IfExp": ("Conditional", "test body orelse"),
    "JoinedStr": ("Format", "*values"),
    "List": ("List", "*elts"),
    "ListComp": ("Comprehension", "elt *generators"),
    "NamedExpr": ("Walrus", "target value"),
    "Pass": ("Group", ""),
    "Raise": ("Raise", "exc"),
    "Return": ("Return", "value"),
    "Set": ("Set", "*elts"),
    "Slice": ("Slice", "lower upper step"),
    "Starred": ("Starred", "value"),
    "Subscript": ("Subscript", "value slice"),
    "Try": ("Try", "body handlers orelse finalbody"),
    "TryStar": ("Try", "body handlers orelse finalbody"),
    "Tuple": ("Tuple", "*elts"),
    "UnaryOp": ("Unary", "operand"),
    "While": ("While", "test body orelse"),
    "With": ("With", "items body"),
    "Yield": ("Yield", "value"),
    "YieldFrom": ("Yield", "value"),
    "comprehension": ("Clause", "target iter ifs"),
    "keyword": ("Keyword", "value"),
    "withitem": ("Group", "context_expr optional_vars"),
}
FIELDS = {name: (kind, fields.split()) for name, (kind, fields) in PLAIN.items()}


def group(children: list[Tree]) -> Tree:
    return ["Group", 0, 0, "", *children]


def target(name: str | None) -> Tree:
    return ["Target", 0, 0, name] if name else ABSENT


class Converter:
    """Turns the ast of one file into trees whose positions are its bytes."""

    def __init__(self, source: bytes, encoding: str) -> None:
        self.encoding = encoding
        self.lines = source.splitlines(keepends=True)
        self.starts = [0]
        for line in self.lines:
            self.starts.append(self.starts[-1] + len(line))
        if encoding == "utf-8-sig":
            self.starts[0] = 3
            self.lines[0] = self.lines[0][3:]
            self.encoding = "utf-8"
        self.depth = 0
        self.has_positions = True

    def offset(self, line: int, column: int) -> int:
        """The ast counts columns in UTF-8, whatever the file is written in."""
        if self.encoding != "utf-8":
            text = self.lines[line - 1].decode(self.encoding).encode()
            column = len(text[:column].decode().encode(self.encoding))
        return self.starts[line - 1] + column

    def offset_of_error(self, error: SyntaxError) -> int:
        line = min(max(error.lineno or 1, 1), len(self.lines))
        text = self.lines[line - 1].decode(self.encoding).rstrip("\r\n")
        before = text[: max((error.offset or 1) - 1, 0)]
        return self.starts[line - 1] + len(before.encode(self.encoding))

    def convert(self, node: Any) -> Tree:
        if node is None:
            return ABSENT
        if isinstance(node, list):
            return group([self.convert(each) for each in node])
        name = type(node).__name__
        if name == "Index":
            return self.convert(node.value)
        self.depth += 1
        if self.depth > DEEPEST:
            kind, text, children = "Other", "", self.names_in(node)
        elif name in FIELDS:
            kind, text, children = self.plain(node, name)
        else:
            kind, text, children = self.special(node, name)
        self.depth -= 1
        begin = end = 0
        if self.has_positions and getattr(node, "end_lineno", None):
            begin = self.offset(node.lineno, node.col_offset)
            end = self.offset(node.end_lineno, node.end_col_offset)
        return [kind, begin, end, text, *children]

    def names_in(self, node: ast.AST) -> list[Tree]:
        return [
            ["Name" if isinstance(each.ctx, ast.Load) else "Target", 0, 0, each.id]
            for each in ast.walk(node)
            if isinstance(each, ast.Name)
        ]

    def plain(self, node: Any, name: str) -> tuple[str, str, list[Tree]]:
        kind, fields = FIELDS[name]
        had_positions = self.has_positions
        # Before 3.12, positions inside an f-string cannot be relied on.
        if name == "JoinedStr" and sys.version_info < (3, 12):
            self.has_positions = False
        children: list[Tree] = []
        for field in fields:
            if field[0] == "*":
                children += map(self.convert, getattr(node, field[1:]))
            else:
                children.append(self.convert(getattr(node, field)))
        self.has_positions = had_positions
        if name == "Attribute":
            stored = not isinstance(node.ctx, ast.Load)
            return "Member" if stored else kind, node.attr, children
        if name == "keyword":
            return kind if node.arg else "Starred", node.arg or "", children
        return kind, type(node.op).__name__ if hasattr(node, "op") else "", children

    def special(self, node: Any, name: str) -> tuple[str, str, list[Tree]]:
        convert = self.convert
        if name == "Name":
            return "Name" if isinstance(node.ctx, ast.Load) else "Target", node.id, []
        if name == "Constant":
            return (*constant(node.value), [])
        if name == "Compare":
            rest = zip(node.ops, node.comparators)
            links = [["Link", 0, 0, type(op).__name__, convert(to)] for op, to in rest]
            return "Compare", "", [convert(node.left), *links]
        if name == "Dict":
            pairs = zip(node.keys, node.values)
            return "Dict", "", [convert(part) for pair in pairs for part in pair]
        if name in ("SetComp", "DictComp"):
            parts = [node.elt] if name == "SetComp" else [node.key, node.value]
            made = ["Set", 0, 0, "", *map(convert, parts)]
            return "Comprehension", "unordered", [made, *map(convert, node.generators)]
        if name == "AnnAssign":
            if not node.value:
                return "Group", "", []
            return "Assign", "", [convert([node.target]), convert(node.value)]
        if name in ("FunctionDef", "AsyncFunctionDef"):
            marks = convert(node.decorator_list)
            if name != "FunctionDef":
                marks.append(["Other", 0, 0, ""])
            parts = [self.parameters(node.args), marks, convert(node.body)]
            return "Function", node.name, parts
        if name == "Lambda":
            body = group([["Return", 0, 0, "", convert(node.body)]])
            return "Lambda", "", [self.parameters(node.args), group([]), body]
        if name == "ClassDef":
            parts = [node.bases + node.keywords, node.decorator_list, node.body]
            return "Class", node.name, [convert(each) for each in parts]
        if name == "ExceptHandler":
            parts = [convert(node.type), target(node.name), convert(node.body)]
            return "Handler", "", parts
        if name in ("Import", "ImportFrom"):
            return "Group", "", [imported(node, each) for each in node.names]
        if name in ("Global", "Nonlocal"):
            return "Group", "", [[name, 0, 0, each] for each in node.names]
        if name == "Match":
            return "Group", "", self.cases(node)
        return "Other", "", self.parts_of(node)

    def parts_of(self, node: ast.AST) -> list[Tree]:
        parts = [self.convert(each) for each in ast.iter_child_nodes(node)]
        # A pattern binds a name that is not a node.
        for field in ("name", "rest"):
            if isinstance(getattr(node, field, None), str):
                parts.append(target(getattr(node, field)))
        return parts

    def parameters(self, given: ast.arguments) -> Tree:
        def one(argument: Any, default: Any, stars: str = "") -> Tree:
            name, annotation = "", None
            if argument:
                name, annotation = argument.arg, argument.annotation
            parts = [self.convert(default), self.convert(annotation)]
            return ["Parameter", 0, 0, stars + name, *parts]

        ordered = given.posonlyargs + given.args
        defaults: list[Any] = [None] * (len(ordered) - len(given.defaults))
        found = list(map(one, ordered, defaults + given.defaults))
        if given.vararg or given.kwonlyargs:
            found.append(one(given.vararg, None, "*"))
        found += map(one, given.kwonlyargs, given.kw_defaults)
        if given.kwarg:
            found.append(one(given.kwarg, None, "**"))
        return group(found)

    def cases(self, match: Any) -> list[Tree]:
        """A chain of ifs whose tests are not understood."""
        rest = group([])
        for case in reversed(match.cases):
            parts = [self.convert(case.pattern), self.convert(case.guard)]
            test = ["Other", 0, 0, "", *parts]
            rest = group([["If", 0, 0, "", test, self.convert(case.body), rest]])
        return [["Other", 0, 0, "", self.convert(match.subject)], rest]


def constant(value: object) -> tuple[str, str]:
    if value is None:
        return "None", ""
    if isinstance(value, bool):
        return "Truth", str(int(value))
    if isinstance(value, int):
        return ("Integer", str(value)) if value < 1 << 62 else ("Set", "")
    if isinstance(value, float):
        return "Real", ""
    if isinstance(value, bytes):
        return "Bytes", str(len(value))
    if isinstance(value, str):
        is_short = len(value) < 64 and value.isascii()
        return ("Text", value) if is_short else ("Format", "")
    return "Ellipsis" if value is ... else "Set", ""


def imported(statement: Any, alias: ast.alias) -> Tree:
    path, name = alias.name, alias.asname
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        if path == "*":
            return ["Import", 0, 0, module, ABSENT]
        path, name = f"{module}.{path}", name or path
    elif not name:
        path = name = path.split(".")[0]
    return ["Import", 0, 0, path, target(name)]


def answer(source: bytes) -> Tree:
    converter = None
    try:
        # Only the parser takes a lone carriage return for the end of a line.
        head = io.BytesIO(source.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
        encoding = tokenize.detect_encoding(head.readline)[0]
        text = source.decode(encoding)
        converter = Converter(source, encoding)
        module = ast.parse(text)
        if not any(sign in source for sign in SIGNS):
            return group([])
        return converter.convert(module.body)
    except SyntaxError as error:
        at = converter.offset_of_error(error) if converter else 0
        return ["Error", at, at, error.msg]
    except UnicodeDecodeError as error:
        return ["Error", error.start, error.start, f"this is not {error.encoding}"]
    except (ValueError, LookupError, RecursionError, MemoryError) as error:
        return ["Error", 0, 0, str(error) or "it is nested too deeply"]


def send(message: str) -> None:
    data = message.encode(errors="replace")
    sys.stdout.buffer.write(b"%d\n%s" % (len(data), data))
    sys.stdout.buffer.flush()


def main() -> None:
    sys.setrecursionlimit(4000)
    send(".".join(map(str, sys.version_info[:3])))
    for header in iter(sys.stdin.buffer.readline, b""):
        tree = answer(sys.stdin.buffer.read(int(header)))
        send(json.dumps(tree, separators=(",", ":"), check_circular=False))


if sys.version_info >= (3, 8):
    main()
