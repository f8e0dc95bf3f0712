"""Spells the types, datatypes and calls of C and C++, in ways that hinder a fix."""

import re
from dataclasses import dataclass

from .draft import Draft
from .program import LOST

WORLD, IGNORE = "MPI_COMM_WORLD", "MPI_STATUS_IGNORE"
# A letter for each parameter, which is a key of PARAMETERS.
ROLES = {
    "MPI_Allgather": "bntbntc",
    "MPI_Allgatherv": "bntbaatc",
    "MPI_Allreduce": "bbntoc",
    "MPI_Bcast": "bntic",
    "MPI_File_read": "fbnts",
    "MPI_File_write": "fbnts",
    "MPI_Gather": "bntbntic",
    "MPI_Gatherv": "bntbaatic",
    "MPI_Recv": "bntiics",
    "MPI_Reduce": "bbntoic",
    "MPI_Scan": "bbntoc",
    "MPI_Send": "bntiic",
    "MPI_Sendrecv": "bntiibntiics",
    "MPI_Ssend": "bntiic",
}
PARAMETERS = {
    "a": "int *",
    "b": "void *",
    "c": "MPI_Comm ",
    "f": "MPI_File ",
    "i": "int ",
    "n": "int ",
    "o": "MPI_Op ",
    "s": "MPI_Status *",
    "t": "MPI_Datatype ",
}
CONSTANT = re.compile(r"MPI_\w+|-?\d+|NULL")
CHECK = (
    "#define CHECK(call) "
    f"do {{ if ((call) != MPI_SUCCESS) MPI_Abort({WORLD}, 1); }} while (0)"
)
STAGED = "static inline void *staged(void *p, int *n) { ++*n; return p; }"


@dataclass(frozen=True)
class Function:
    head: str
    body: str
    # "main", "header" or "apart", which is a file of its own.
    home: str


@dataclass(frozen=True)
class Part:
    """Statements that add their errors to `bad`, and the ranks that run them."""

    text: str
    test: str = ""
    needs_function: bool = False


class CWriter(Draft):
    def __init__(self, seed: str, is_cxx: bool) -> None:
        super().__init__(seed)
        self.is_cxx = is_cxx
        self.suffix = ".cpp" if is_cxx else ".c"
        self.includes = ["stdio.h", "stdlib.h"]
        # What every file sees, ahead of the functions.
        self.definitions: list[str] = []
        self.functions: list[Function] = []
        # Files that a fault writes whole.
        self.files: dict[str, str] = {}
        # The text that the last call was spelled with, its helper's included.
        self.spelling: tuple[str, ...] = ()

    def home(self, what: str, probability: float) -> str:
        apart, header = f"{what} in another file", f"{what} in a header"
        twist = self.one_twist(probability, apart, apart, header)
        return {apart: "apart", header: "header", "": "main"}[twist]

    def declare(self, ctype: str, other: str, rest: str) -> str:
        """Declares `rest` as `ctype`, which some builds may turn into `other`."""
        ways = "typedef under #if", "type macro under #if", "declaration under #if"
        way = self.one_twist(0.3, *ways) if ctype != other else ""
        if way == ways[2]:
            return self.arms(f"{ctype} {rest};", f"{other} {rest};")
        if not way:
            return f"{ctype} {rest};"
        name = self.name("Item")
        form = "typedef {0} {1};" if way == ways[0] else "#define {1} {0}"
        self.definitions.append(
            self.arms(form.format(ctype, name), form.format(other, name))
        )
        return f"{name} {rest};"

    def datatype(self, datatype: str) -> tuple[str, str]:
        """A statement that may be empty, and then an expression for the datatype."""
        way = self.one_twist(0.3, "datatype in a variable", "datatype in a macro")
        if not way:
            return "", datatype
        if way == "datatype in a variable":
            name = self.name("type")
            return f"MPI_Datatype {name} = {datatype};", name
        name = self.name("WIRE")
        return f"#define {name} {datatype}", name

    def call(self, name: str, *arguments: str, again: tuple[str, ...] = ()) -> str:
        """Statements that make a call, and through the same helper one `again`."""
        roles, words = ROLES[name], list(arguments)
        spelling, second = [], ""
        if again or self.twist("helper", 0.15):
            passed = [
                i
                for i, word in enumerate(words)
                if not CONSTANT.fullmatch(word) or (again and again[i] != word)
            ]
            inner = list(words)
            for i in passed:
                inner[i] = self.name("p")
            head = ", ".join(PARAMETERS[roles[i]] + inner[i] for i in passed)
            spelling = [self._expression(name, inner)]
            name = self.name("exchange")
            body = f"return {spelling[0]};"
            home = self.home("helper", 0.4)
            self.functions.append(Function(f"int {name}({head})", body, home))
            if again:
                second = f"{name}({', '.join(again[i] for i in passed)});"
            roles, words = "".join(roles[i] for i in passed), [words[i] for i in passed]
        before, after = self._add_effect(roles, words)
        text = self._expression(name, words)
        self.spelling = (*spelling, text)
        if "#" not in text and self.twist("call in a macro's argument", 0.1):
            self.definitions.append(CHECK)
            text = f"CHECK({text})"
        elif "\n" not in text and self.twist("call in a macro's body", 0.05):
            macro = self.name("EXCHANGE")
            self.definitions.append(f"#define {macro}() {text}")
            text = f"{macro}()"
        return f"{before}\n{text};\n{after}\n{second}"

    def _add_effect(self, roles: str, words: list[str]) -> tuple[str, str]:
        """Gives a word a side effect. The result prepares for it and tests it."""
        places = [
            i
            for i, role in enumerate(roles)
            if role in "bn" and not words[i].startswith("MPI_")
        ]
        if not places or not self.twist("side effect", 0.25):
            return "", ""
        i, seen = self.pick(*places), self.name("seen")
        test = f"{seen} != 1"
        if self.chance(0.4):
            effect, words[i] = f"{seen}++", f"({seen}++, {words[i]})"
        elif roles[i] == "n":
            effect, words[i], test = f"{seen} =", f"{seen} = {words[i]}", f"!{seen}"
        else:
            self.definitions.append(STAGED)
            effect, words[i] = "staged(", f"staged({words[i]}, &{seen})"
        self.effects.append(effect)
        return f"int {seen} = 0;", f'if ({test}) puts("{LOST}");'

    def _expression(self, name: str, arguments: list[str]) -> str:
        words = [word + "," for word in arguments[:-1]] + arguments[-1:]
        if self.twist("comment in a call", 0.2):
            for i in self.random.sample(range(len(words)), min(2, len(words))):
                note = self.name("remark ")
                words[i] = self.pick(
                    f"/* {note} */ {words[i]}",
                    f"{words[i]} // {note}\n",
                    re.sub(r"(,?)$", rf" /* {note} */\1", words[i], count=1),
                )
        if self.twist("arguments under #if", 0.15):
            first = self.random.randrange(min(len(words), 7))
            span = slice(first, first + self.pick(1, 2, 3))
            text = " ".join(words[span])
            words[span] = [self.arms(text, text)]
        return f"{name}({' '.join(words)})"

    def later(self, call: str, probability: float) -> str:
        """A later use, which some builds or paths make and a fix must allow for."""
        ways = ["under #if", "in a macro's argument", "in a macro's body"]
        ways += ["in an assertion", "in a branch", "behind a goto"]
        ways += ["in a handler"] * (4 if self.is_cxx else 0)
        way = self.one_twist(probability, *(f"later use {way}" for way in ways))
        name = self.name("LATER")
        match way.removeprefix("later use "):
            case "under #if":
                return self.arms("", f"{call};")
            case "in a macro's argument":
                head = f"#define {name}(statement)"
                self.definitions.append(self.arms(head, f"{head} statement"))
                return f"{name}({call});"
            case "in a macro's body":
                head = f"#define {name}()"
                self.definitions.append(self.arms(head, f"{head} {call}"))
                return f"{name}();"
            case "in an assertion":
                self.includes.append("assert.h")
                self.options.append("-DNDEBUG")
                self.linted_with.append("-DNDEBUG")
                return f"assert(({call}, 1));"
            case "in a branch":
                return f'if (!getenv("{name}")) {{\n{call};\n}}'
            case "behind a goto":
                jump = f'if (!getenv("{name}")) goto {name.lower()};'
                return f"{jump}\nif (0) {{\n{name.lower()}:\n{call};\n}}"
            case "in a handler":
                work = self.name("work")
                home = self.home("throw", 0.7)
                self.functions.append(Function(f"void {work}()", "throw 1;", home))
                return f"try {{\n{work}();\n}} catch (int) {{\n{call};\n}}"
        return ""
