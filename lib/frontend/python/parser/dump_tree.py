"""Parses the sources that mpi-tidy sends, and answers with their trees.

Each message is its length in bytes, a newline and the bytes. A source is only
checked for errors unless the word "tree" follows its length. The first answer
is the interpreter's version and its path. A tree has a line for each node,
parents first: its form, its first byte, its end, its number of children and
its text. Forms.def describes the forms. No source is run.
"""

from __future__ import annotations

# Importing ast, typing or tokenize takes longer than parsing a usual script.
import _ast
import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

ABSENT = "Absent 0 0 0 \n"
# mpi-tidy walks the tree by recursion.
DEEPEST = 160
SUBJECT = "<subject>"
# These change which fields a dataclass is given.
UNUSUAL = ("ClassVar", "InitVar", "KW_ONLY", "init", "kw_only")

# The nodes whose children are simply these fields. A list becomes a group,
# unless it is starred.
PLAIN = {
    "Assert": ("Assert", "test"),
    "Assign": ("Assign", "targets value"),
    "AsyncFor": ("For", "target iter body orelse"),
    "AsyncWith": ("With", "items body"),
    "AugAssign": ("Update", "target value"),
    "Await": ("Yield", "value"),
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
    "withitem": ("Group", "context_expr optional_vars"),
}
# mpi-tidy follows these lists by recursion too.
CHAINS = {
    "BoolOp": "values",
    "Compare": "ops",
    "DictComp": "generators",
    "GeneratorExp": "generators",
    "ListComp": "generators",
    "Match": "cases",
    "SetComp": "generators",
    "Try": "handlers",
    "TryStar": "handlers",
}
FIELDS = {
    name: (form, [(each.lstrip("*"), each[0] == "*") for each in fields.split()])
    for name, (form, fields) in PLAIN.items()
}


def tree(form: str, text: str = "", children: Sequence[str] = ()) -> str:
    """A tree that has no place in the source."""
    return f"{form} 0 0 {len(children)} {text}\n{''.join(children)}"


def group(children: Sequence[str]) -> str:
    return tree("Group", "", children)


def target(name: str | None) -> str:
    return tree("Target", name) if name else ABSENT


def children_of(node: Any) -> list[Any]:
    fields = [getattr(node, name, None) for name in node._fields]
    parts = [p for each in fields for p in (each if type(each) is list else [each])]
    return [each for each in parts if isinstance(each, _ast.AST)]


def names_in(node: Any) -> list[str]:
    found, work = [], [node]
    while work:
        each = work.pop()
        if type(each).__name__ == "Name":
            is_read = type(each.ctx).__name__ == "Load"
            found.append(tree("Name" if is_read else "Target", each.id))
        work += children_of(each)
    return found


def is_plain_dataclass(node: Any) -> bool:
    """Whether its __init__ takes just its annotated names, in their order."""
    if node.bases or len(node.decorator_list) != 1:
        return False
    mark = node.decorator_list[0]
    mark = getattr(mark, "func", mark)
    if getattr(mark, "id", getattr(mark, "attr", "")) != "dataclass":
        return False
    work = [each for each in node.body if type(each).__name__ == "AnnAssign"]
    work += node.decorator_list
    while work:
        each = work.pop()
        if any(getattr(each, key, "") in UNUSUAL for key in ("id", "attr", "arg")):
            return False
        work += children_of(each)
    return all(getattr(each, "name", "") != "__init__" for each in node.body)


class Converter:
    """Turns the ast of one file into trees whose positions are its bytes."""

    def __init__(self, source: bytes, encoding: str) -> None:
        self.encoding = encoding
        self.lines = [b"", *source.splitlines(keepends=True)]
        self.starts = [0]
        for line in self.lines:
            self.starts.append(self.starts[-1] + len(line))
        if encoding == "utf-8-sig":
            self.starts[1] = 3
            self.lines[1] = self.lines[1][3:]
            self.encoding = "utf-8"
        self.has_positions = True

    def recode(self, line: int, column: int) -> int:
        """The ast counts columns in UTF-8, whatever the file is written in."""
        text = self.lines[line].decode(self.encoding).encode()
        return len(text[:column].decode().encode(self.encoding))

    def offset_of_error(self, error: SyntaxError) -> int:
        line = min(max(error.lineno or 1, 1), len(self.lines) - 1)
        text = self.lines[line].decode(self.encoding).rstrip("\r\n")
        before = text[: max((error.offset or 1) - 1, 0)]
        return self.starts[line] + len(before.encode(self.encoding))

    def convert(self, node: Any, depth: int) -> str:
        name = type(node).__name__
        depth += 1 + len(getattr(node, CHAINS[name])) if name in CHAINS else 1
        children: list[str] = []
        if name == "Name":
            form = "Name" if type(node.ctx).__name__ == "Load" else "Target"
            text = node.id
        elif name == "Constant":
            form, text = constant(node.value)
        elif name == "list":
            return group([self.convert(each, depth - 1) for each in node])
        elif node is None:
            return ABSENT
        elif depth > DEEPEST:
            form, text, children = "Other", "", names_in(node)
        elif name == "Attribute":
            form = "Attribute" if type(node.ctx).__name__ == "Load" else "Member"
            text = node.attr
            children.append(self.convert(node.value, depth))
        elif name in FIELDS:
            form, fields = FIELDS[name]
            text = type(node.op).__name__ if "op" in node._fields else ""
            for field, is_starred in fields:
                if is_starred:
                    for each in getattr(node, field):
                        children.append(self.convert(each, depth))
                else:
                    children.append(self.convert(getattr(node, field), depth))
        elif name == "Index":
            return self.convert(node.value, depth)
        else:
            form, text, children = self.special(node, name, depth)
        return self.placed(node, form, text, children)

    def placed(self, node: Any, form: str, text: str, children: list[str]) -> str:
        """A tree with the position of the node, if that has one."""
        last = getattr(node, "end_lineno", None)
        if not last or not self.has_positions:
            return tree(form, text, children)
        first, begin, end = node.lineno, node.col_offset, node.end_col_offset
        if self.encoding != "utf-8":
            begin, end = self.recode(first, begin), self.recode(last, end)
        begin += self.starts[first]
        end += self.starts[last]
        return f"{form} {begin} {end} {len(children)} {text}\n{''.join(children)}"

    def special(self, node: Any, name: str, depth: int) -> tuple[str, str, list[str]]:
        def convert(part: Any) -> str:
            return self.convert(part, depth)

        if name == "keyword":
            form = "Keyword" if node.arg else "Starred"
            return form, node.arg or "**", [convert(node.value)]
        if name == "Compare":
            rest = zip(node.ops, node.comparators)
            links = [tree("Link", type(op).__name__, [convert(to)]) for op, to in rest]
            return "Compare", "", [convert(node.left), *links]
        if name == "JoinedStr":
            # Before 3.12, positions inside an f-string cannot be relied on.
            had_positions = self.has_positions
            self.has_positions = sys.version_info >= (3, 12)
            parts = [convert(each) for each in node.values]
            self.has_positions = had_positions
            return "Format", "", parts
        if name == "Dict":
            pairs = zip(node.keys, node.values)
            return "Dict", "", [convert(part) for pair in pairs for part in pair]
        if name in ("SetComp", "DictComp"):
            items = [node.elt] if name == "SetComp" else [node.key, node.value]
            made = tree("Set", "", [convert(each) for each in items])
            return "Comprehension", "unordered", [made, *map(convert, node.generators)]
        if name == "AnnAssign":
            if not node.value:
                return "Group", "", []
            return "Assign", "", [convert([node.target]), convert(node.value)]
        if name in ("FunctionDef", "AsyncFunctionDef"):
            marks = [convert(each) for each in node.decorator_list]
            if name != "FunctionDef":
                marks.append(tree("Other"))
            parameters = self.parameters(node.args, depth)
            return "Function", node.name, [parameters, group(marks), convert(node.body)]
        if name == "Lambda":
            body = group([tree("Return", "", [convert(node.body)])])
            return "Lambda", "", [self.parameters(node.args, depth), group([]), body]
        if name == "ClassDef" and is_plain_dataclass(node):
            members = [*map(convert, node.body), self.initializer(node, depth)]
            return "Class", node.name, [group([]), group([]), group(members)]
        if name == "ClassDef":
            items = [node.bases + node.keywords, node.decorator_list, node.body]
            return "Class", node.name, [convert(each) for each in items]
        if name == "ExceptHandler":
            parts = [convert(node.type), target(node.name), convert(node.body)]
            return "Handler", "", parts
        if name in ("Import", "ImportFrom"):
            return "Group", "", [self.imported(node, each) for each in node.names]
        if name in ("Global", "Nonlocal"):
            return "Group", "", [tree(name, each) for each in node.names]
        if name == "Match":
            return "Group", "", self.cases(node, depth)
        parts = [convert(each) for each in children_of(node)]
        # A pattern binds a name that is not a node.
        for field in ("name", "rest"):
            if isinstance(getattr(node, field, None), str):
                parts.append(target(getattr(node, field)))
        return "Other", "", parts

    def imported(self, statement: Any, alias: Any) -> str:
        path, name = alias.name, alias.asname
        children = [target(name or path)]
        if type(statement).__name__ == "ImportFrom":
            module = "." * statement.level + (statement.module or "")
            if path == "*":
                path, children = module, [ABSENT]
            else:
                path = f"{module}.{path}" if statement.module else module + path
        elif not name and "." in path:
            path = path.split(".")[0]
            children = [target(path), tree("Text", alias.name)]
        return self.placed(statement, "Import", path, children)

    def parameters(self, given: Any, depth: int) -> str:
        def one(argument: Any, default: Any, stars: str = "") -> str:
            name, annotation = "", None
            if argument:
                name, annotation = argument.arg, argument.annotation
            parts = [self.convert(default, depth), self.convert(annotation, depth)]
            return self.placed(argument, "Parameter", stars + name, parts)

        ordered = given.posonlyargs + given.args
        defaults: list[Any] = [None] * (len(ordered) - len(given.defaults))
        found = list(map(one, ordered, defaults + given.defaults))
        if given.vararg or given.kwonlyargs:
            found.append(one(given.vararg, None, "*"))
        found += map(one, given.kwonlyargs, given.kw_defaults)
        if given.kwarg:
            found.append(one(given.kwarg, None, "**"))
        return group(found)

    def initializer(self, dataclass: Any, depth: int) -> str:
        """The __init__ that the decorator writes."""
        me = tree("Name", "self")
        given = [tree("Parameter", "self", [ABSENT, ABSENT])]
        body, last = [], []
        for each in dataclass.body:
            if type(each).__name__ == "AnnAssign" and each.simple:
                name, default = each.target.id, self.convert(each.value, depth)
                given.append(tree("Parameter", name, [default, ABSENT]))
                targets = group([tree("Member", name, [me])])
                body.append(tree("Assign", "", [targets, tree("Name", name)]))
            elif getattr(each, "name", "") == "__post_init__":
                call = tree("Call", "", [tree("Attribute", each.name, [me])])
                last.append(tree("Expression", "", [call]))
        parts = [group(given), group([]), group(body + last)]
        return tree("Function", "__init__", parts)

    def test_of(self, pattern: Any, depth: int) -> str:
        name = type(pattern).__name__
        if name == "MatchValue":
            link = tree("Link", "Eq", [self.convert(pattern.value, depth)])
            return tree("Compare", "", [tree("Name", SUBJECT), link])
        if name == "MatchOr" and depth + len(pattern.patterns) <= DEEPEST:
            tests = [self.test_of(each, depth + 1) for each in pattern.patterns]
            return tree("Logical", "Or", tests)
        if name == "MatchAs" and not pattern.pattern and not pattern.name:
            return tree("Truth", "1")
        return tree("Other", "", [tree("Name", SUBJECT), self.convert(pattern, depth)])

    def cases(self, match: Any, depth: int) -> list[str]:
        """A chain of ifs on a variable that holds the subject."""
        rest = group([])
        for case in reversed(match.cases):
            test = self.test_of(case.pattern, depth)
            if case.guard:
                test = tree("Logical", "And", [test, self.convert(case.guard, depth)])
            rest = tree("If", "", [test, self.convert(case.body, depth), rest])
        subject = self.convert(match.subject, depth)
        return [tree("Assign", "", [group([target(SUBJECT)]), subject]), rest]


def constant(value: object) -> tuple[str, str]:
    if isinstance(value, str):
        is_short = len(value) < 64 and value.isascii() and value.isprintable()
        return ("Text", value) if is_short else ("Format", "")
    if isinstance(value, bool):
        return "Truth", str(int(value))
    if isinstance(value, int):
        return ("Integer", str(value)) if value < 1 << 62 else ("Set", "")
    if value is None:
        return "None", ""
    if isinstance(value, float):
        is_whole = value.is_integer() and value < 1 << 53
        return "Real", str(int(value)) if is_whole else ""
    if isinstance(value, complex):
        return "Real", "j"
    if isinstance(value, bytes):
        return "Bytes", str(len(value))
    return "Ellipsis", ""


def encoding_of(source: bytes) -> str:
    if source.isascii():
        return "utf-8"
    import tokenize

    return tokenize.detect_encoding(iter(source.splitlines(True)).__next__)[0]


def failure(offset: int, message: str) -> str:
    return f"Error {offset} {offset} 0 {' '.join(message.split())}\n"


def answer(source: bytes, wants_tree: bool) -> str:
    converter = None
    try:
        encoding = encoding_of(source)
        text = source.decode(encoding)
        converter = Converter(source, encoding)
        module: Any = compile(text, "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        if not wants_tree:
            return group([])
        return converter.convert(module.body, 0)
    except SyntaxError as error:
        return failure(converter.offset_of_error(error) if converter else 0, error.msg)
    except UnicodeDecodeError as error:
        return failure(error.start, f"this is not {error.encoding}")
    except (RecursionError, MemoryError):
        return failure(0, "it is nested too deeply")
    except (ValueError, LookupError) as error:
        return failure(0, str(error))


def send(message: str) -> None:
    data = message.encode(errors="replace")
    sys.stdout.buffer.write(b"%d\n%s" % (len(data), data))
    sys.stdout.buffer.flush()


def main() -> None:
    sys.setrecursionlimit(4000)
    # Trees have no cycles, and searching them for any doubles the time.
    gc.disable()
    send(".".join(map(str, sys.version_info[:3])) + f" {sys.executable or ''}")
    for header in iter(sys.stdin.buffer.readline, b""):
        length, *wishes = header.split()
        send(answer(sys.stdin.buffer.read(int(length)), b"tree" in wishes))


if sys.version_info >= (3, 8):
    main()
