"""What messages carry: basic and derived datatypes, and buffers for them."""

from dataclasses import dataclass, replace

from .writer import Scope, Writer

BASIC = {
    "int": "MPI_INT",
    "long": "MPI_LONG",
    "float": "MPI_FLOAT",
    "double": "MPI_DOUBLE",
}


@dataclass(frozen=True)
class Buffer:
    address: str
    first: str


@dataclass(frozen=True)
class Data:
    ctype: str
    datatype: str
    count: int
    # The elements of `ctype` that a buffer must have.
    length: int

    def __str__(self) -> str:
        return f"{self.count}, {self.datatype}"

    def buffer(self, w: Writer, stem: str, blocks: str = "") -> Buffer:
        """Declares zeroed memory for the data, or for so many blocks of it."""
        if blocks or w.chance(0.3):
            length = f"{blocks} * {self.length}" if blocks else str(self.length)
            name = w.allocate(self.ctype, stem, length)
            return Buffer(name, f"{name}[0]")
        name = w.name(stem)
        if self.length == 1 and w.chance(0.7):
            w.line(f"{self.ctype} {name} = 0;")
            return Buffer(f"&{name}", name)
        w.line(f"{self.ctype} {name}[{self.length}] = {{0}};")
        return Buffer(name, f"{name}[0]")

    def longer(self) -> "Data":
        return plain(self.ctype, self.count + 1)

    def retyped(self) -> "Data":
        """Another type of the same width, which MPICH does not notice."""
        other = {"int": "float", "float": "int", "long": "double", "double": "long"}
        return plain(other[self.ctype], self.count)


def plain(ctype: str, count: int) -> Data:
    return Data(ctype, BASIC[ctype], count, count)


def basic(w: Writer) -> Data:
    return plain(w.pick(*BASIC), w.random.choice((1, 1, 2, 4, 6)))


def derived(w: Writer, s: Scope, data: Data) -> Data:
    """One item of a new datatype that has the signature of the basic `data`."""
    name = w.handle("MPI_Datatype", "type")
    count, old, length = data.count, data.datatype, 2 * data.count
    shape = w.pick("contiguous", "vector", "indexed", "struct", "nested")
    if shape == "contiguous":
        w.line(f"MPI_Type_contiguous({count}, {old}, &{name});")
        length = count
    elif shape == "vector":
        w.line(f"MPI_Type_vector({count}, 1, 2, {old}, &{name});")
    elif shape == "nested":
        # The inner type needs no commit, and may be freed at once.
        inner = w.handle("MPI_Datatype", "inner")
        w.line(
            f"MPI_Type_create_resized({old}, 0, 2 * sizeof({data.ctype}), &{inner});",
            f"MPI_Type_contiguous({count}, {inner}, &{name});",
            f"MPI_Type_free(&{inner});",
        )
    else:
        lengths, places = f"{name}_lengths", f"{name}_places"
        w.line(f"int {lengths}[2] = {{1, {count - 1}}};")
        if shape == "indexed":
            w.line(
                f"int {places}[2] = {{0, 2}};",
                f"MPI_Type_indexed(2, {lengths}, {places}, {old}, &{name});",
            )
        else:
            types = f"{name}_types"
            w.line(
                f"MPI_Aint {places}[2] = {{0, 2 * sizeof({data.ctype})}};",
                f"MPI_Datatype {types}[2] = {{{old}, {old}}};",
                f"MPI_Type_create_struct(2, {lengths}, {places}, {types}, &{name});",
            )
    if not w.fault(s, "dropped commit"):
        w.line(f"MPI_Type_commit(&{name});")
    if w.fault(s, "use after free"):
        w.line(f"MPI_Type_free(&{name});")
    else:
        w.defer_free(s, f"MPI_Type_free(&{name});")
    if w.fault(s, "double free"):
        w.defer(f"MPI_Type_free(&{name});")
    return replace(data, datatype=name, count=1, length=length)
