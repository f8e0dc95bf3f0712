"""C and C++ faults in which a datatype does not describe its buffer."""

from dataclasses import dataclass

from .c_writer import IGNORE, WORLD, CWriter, Part


@dataclass(frozen=True)
class Mismatch:
    ctype: str
    datatype: str
    # The type that the datatype does describe.
    described: str


# A small value in one of these gets through by luck, on a little-endian machine.
WIDTHS = (
    Mismatch("long", "MPI_INT", "int"),
    Mismatch("long long", "MPI_INT", "int"),
    Mismatch("size_t", "MPI_UNSIGNED", "unsigned"),
    Mismatch("int", "MPI_SHORT", "short"),
)
KINDS = (
    Mismatch("double", "MPI_FLOAT", "float"),
    Mismatch("float", "MPI_INT", "int"),
    Mismatch("long", "MPI_DOUBLE", "double"),
)


def wrong_datatype(w: CWriter) -> list[Part]:
    """In a collective that all ranks make at one call."""
    kind, count = w.pick(*WIDTHS, *KINDS), w.pick(1, 1, 2)
    declaration, datatype = w.datatype(kind.datatype)
    is_sum = w.chance(0.5)

    def arguments(buffer: str) -> tuple[str, ...]:
        if is_sum:
            return "MPI_IN_PLACE", buffer, str(count), datatype, "MPI_SUM", WORLD
        return buffer, str(count), datatype, "0", WORLD

    def wrong(x: str) -> str:
        # The element behind the message shows whether too much was written.
        value = 3 if is_sum else 1
        return f"{x}[0] != {value} || {x}[{count - 1}] != {value} || {x}[{count}] != 7"

    values = ", ".join(["1"] * count + ["7"] * (4 - count))
    fill = f"for (int i = 0; i < {count}; i++) {{0}}[i] += rank;\n{{0}}[3] = rank;"
    text = [declaration, w.declare(kind.ctype, kind.described, f"x[4] = {{{values}}}")]
    text.append(fill.format("x"))
    name = "MPI_Allreduce" if is_sum else "MPI_Bcast"
    sharers = "helper with a right caller", "datatype with a right user"
    if sharer := w.one_twist(0.35, *sharers):
        text += [f"{kind.described} y[4] = {{{values}}};", fill.format("y")]
    again = arguments("y") if sharer == sharers[0] else ()
    text.append(w.call(name, *arguments("x"), again=again))
    if sharer == sharers[1]:
        use = w.call(name, *arguments("y"))
        text.append(f"{use}\nbad += {wrong('y')} || y[3] != rank;")
        if w.twist("right user under #if", 0.3):
            text[-1] = w.arms("", text[-1])
    elif sharer:
        text.append(f"bad += {wrong('y')} || y[3] != rank;")
    # A program that never looks at the damaged data works by luck.
    if not sharer or w.chance(0.4):
        text.append(f"bad += {wrong('x')};")
    return [Part("\n".join(text))]


def side(
    w: CWriter, kind: Mismatch, ctype: str, value: int, name: str, rest: list[str]
) -> str:
    """One side of a message. `rest` has @ for buffer, count and datatype."""
    x = w.name("x")
    declaration, datatype = w.datatype(kind.datatype)
    variable = w.declare(ctype, kind.described, f"{x} = {value}")
    at = rest.index("@")
    call = w.call(name, *rest[:at], f"&{x}", "1", datatype, *rest[at:][1:])
    w.sides.append((declaration, *w.spelling))
    return f"{declaration}\n{variable}\n{call}\nbad += {x} != 42;"


def partner_types(w: CWriter, kind: Mismatch) -> list[str]:
    types = [kind.ctype, kind.ctype]
    if w.twist("partner of the right type", 0.5):
        types[w.pick(0, 1)] = kind.described
    return types


def wrong_message(w: CWriter) -> list[Part]:
    """Both sides name the same wrong datatype, so they agree with each other."""
    kind = w.pick(*WIDTHS)
    sent, received = partner_types(w, kind)
    if w.chance(0.35):
        send = receive = "MPI_Bcast", ["@", "0", WORLD]
    else:
        send = w.pick("MPI_Send", "MPI_Ssend"), ["@", "1", "5", WORLD]
        source = w.pick("0", "0", "MPI_ANY_SOURCE")
        receive = "MPI_Recv", ["@", source, w.pick("5", "MPI_ANY_TAG"), WORLD, IGNORE]
    is_counted = send != receive and w.twist("counted on arrival", 0.2)
    if is_counted:
        receive[1][-1] = "&status"
    sender = side(w, kind, sent, 42, *send)
    receiver = side(w, kind, received, 0, *receive)
    if w.twist("partner under #if", 0.25):
        ctype = w.pick(kind.ctype, kind.described)
        receiver = w.arms(receiver, side(w, kind, ctype, 0, *receive))
    if is_counted:
        count = f"MPI_Get_count(&status, {kind.datatype}, &count);"
        w.sides.append((count,))
        receiver = f"MPI_Status status;\nint count;\n{receiver}\n{count}"
        receiver += "\nbad += count != 1;"
    others = "rank != 0" if send == receive else "rank == 1"
    return [Part(sender, "rank == 0"), Part(receiver, others)]


def wrong_file(w: CWriter) -> list[Part]:
    """A record of two fields, the first of which is narrower than its variable."""
    kind = w.pick(*WIDTHS)
    written, read = partner_types(w, kind)

    def access(name: str, mode: str, ctype: str, first: int, last: int) -> str:
        field = side(w, kind, ctype, first, name, ["file", "@", IGNORE])
        return f"""MPI_File file;
            {kind.described} last = {last};
            MPI_File_open(MPI_COMM_SELF, "data", {mode}, MPI_INFO_NULL, &file);
            {field}
            {name}(file, &last, 1, {kind.datatype}, {IGNORE});
            MPI_File_close(&file);
            bad += last != 7;"""

    mode = "MPI_MODE_CREATE | MPI_MODE_WRONLY"
    writer = access("MPI_File_write", mode, written, 42, 7)
    if w.twist("file read without MPI", 0.5):
        reader = f"""{kind.described} fields[2] = {{0, 0}};
            FILE *stream = fopen("data", "rb");
            bad += fread(fields, sizeof fields[0], 2, stream) != 2;
            fclose(stream);
            bad += fields[0] != 42 || fields[1] != 7;"""
        w.sides.append((reader,))
    else:
        reader = access("MPI_File_read", "MPI_MODE_RDONLY", read, 0, 0)
    return [Part(writer, "rank == 0"), Part(reader, "rank == 0")]


def wrong_header(w: CWriter) -> list[Part]:
    """Each file that includes the header gives it a type by a macro."""
    kind = w.pick(*WIDTHS, KINDS[0])
    w.files["sum.h"] = f"""#include <mpi.h>
        static inline void sum(ITEM *x) {{
        MPI_Allreduce(MPI_IN_PLACE, x, 2, {kind.datatype}, MPI_SUM, {WORLD});
        }}"""
    is_right = w.twist("header that is right elsewhere", 0.7)
    text = []
    for ctype in kind.ctype, kind.described if is_right else kind.ctype:
        name, item = w.name("total"), f"#define ITEM {ctype}"
        if ctype == kind.ctype and w.twist("type macro under #if", 0.2):
            item = w.arms(item, f"#define ITEM {kind.described}")
        w.files[name + w.suffix] = f"""#include <stddef.h>
            {item}
            #include "sum.h"
            int {name}(void) {{
            ITEM x[4] = {{1, {int(ctype == kind.described)}, 7, 7}};
            sum(x);
            return x[0] != 2 || x[2] != 7;
            }}"""
        w.definitions.append(f"int {name}(void);")
        text.append(f"bad += {name}();")
    return [Part("\n".join(text))]


def wrong_layout(w: CWriter) -> list[Part]:
    w.includes += ["stddef.h"] if w.chance(0.7) else []
    record = "struct Body {{ int id; {} mass; }};"
    definition, member, mass = record.format("double"), "MPI_DOUBLE", "mass"
    if w.twist("member under #if", 0.5):
        # The offsets are right for a float, whose name may differ too.
        name = w.pick("mass", "weight")
        narrow = record.format("float").replace("mass", name)
        narrow += f"\n#define MASS {name}\n#define MASS_TYPE MPI_FLOAT"
        definition += "\n#define MASS mass\n#define MASS_TYPE MPI_DOUBLE"
        definition, member, mass = w.arms(definition, narrow), "MASS_TYPE", "MASS"
    w.definitions.append(definition)
    offset = w.pick("4", "sizeof(int)")
    if w.twist("comment in a table", 0.3):
        offset = offset.replace("int", "int /* the id */") + " /* the mass */"

    def share(name: str, *rest: str) -> str:
        return f"""struct Body body = {{rank ? 0 : 3, 0}};
            if (rank == 0) body.{mass} = 2.5;
            int lengths[2] = {{1, 1}};
            MPI_Aint offsets[2] = {{0, {offset}}};
            MPI_Datatype type, types[2] = {{MPI_INT, {member}}};
            MPI_Type_create_struct(2, lengths, offsets, types, &type);
            MPI_Type_commit(&type);
            {w.call(name, "&body", "1", "type", *rest)}
            MPI_Type_free(&type);
            bad += body.id != 3 || body.{mass} != 2.5;"""

    if w.twist("partner with its own datatype", 0.3):
        return [
            Part(share("MPI_Send", "1", "0", WORLD), "rank == 0"),
            Part(share("MPI_Recv", "0", "0", WORLD, IGNORE), "rank == 1"),
        ]
    return [Part(share("MPI_Bcast", "0", WORLD))]


def wrong_operation(w: CWriter) -> list[Part]:
    if w.chance(0.35):
        # MPICH allows this.
        variable = w.declare("char", "unsigned char", "x = rank ? 9 : 5")
        ctype, datatype, value = "", "MPI_CHAR", "9"
    else:
        ctype, datatype = "bool", "MPI_CXX_BOOL" if w.is_cxx else "MPI_C_BOOL"
        w.includes.append("stdbool.h")
        variable, value = "bool x = rank != 0;", "1"
    again: tuple[str, ...] = ()
    check = ""
    if ctype and w.twist("type and datatype under #if", 0.4):
        form = "typedef {} Level;\n#define LEVEL_TYPE {}"
        arms = form.format(ctype, datatype), form.format("int", "MPI_INT")
        w.definitions.append(w.arms(*arms))
        variable, datatype, value = "Level x = 3 * rank;", "LEVEL_TYPE", "(Level)3"
    elif w.twist("helper with a right caller", 0.3):
        variable += "\nint y = 3 * rank;"
        again = "MPI_IN_PLACE", "&y", "1", "MPI_INT", "MPI_MAX", WORLD
        check = "bad += y != 3;"
    arguments = "MPI_IN_PLACE", "&x", "1", datatype, "MPI_MAX", WORLD
    call = w.call("MPI_Allreduce", *arguments, again=again)
    return [Part(f"{variable}\n{call}\nbad += x != {value};\n{check}")]
