"""C and C++ faults in the place or the size of a buffer."""

from .c_writer import IGNORE, WORLD, CWriter, Function, Part

ELEMENTS = ("double", "MPI_DOUBLE"), ("int", "MPI_INT"), ("long", "MPI_LONG")


def second_name(w: CWriter, ctype: str) -> tuple[str, str]:
    """A statement, and a name for a copy of `x` that is `x` itself in some builds."""
    if not w.twist("alias under #if", 0.3):
        return "", "x"
    separate = f"{ctype} copy[2] = {{x[0], x[1]}}, *source = copy;\nx[0] = x[1] = 0;"
    return w.arms(f"{ctype} *source = x;", separate), "source"


def aliased_reduction(w: CWriter) -> list[Part]:
    ctype, datatype = w.pick(*ELEMENTS)
    name = w.pick("MPI_Allreduce", "MPI_Allreduce", "MPI_Reduce", "MPI_Scan")
    rest = ["2", datatype, "MPI_SUM", *(["0"] if name == "MPI_Reduce" else []), WORLD]
    holder = "rank == 0" if name == "MPI_Reduce" else "rank == 1"
    text = [f"{ctype} x[2] = {{1, 2}};"]
    if w.twist("wrapper that allows an alias", 0.2):
        wrapper = f"safe_{name}"
        root = "int root, " if name == "MPI_Reduce" else ""
        head = f"int {wrapper}(const void *in, void *out, int n, MPI_Datatype type, "
        head += f"MPI_Op op, {root}MPI_Comm comm)"
        body = f"""int bytes;
            char copy[64];
            MPI_Type_size(type, &bytes);
            memcpy(copy, in, n * bytes);
            return {name}(copy, out, n, type, op, {root.removeprefix("int ")}comm);"""
        w.includes.append("string.h")
        w.functions.append(Function(head, body, w.home("wrapper", 0.9)))
        text.append(f"{wrapper}(x, x, {', '.join(rest)});")
    elif w.twist("helper with a right caller", 0.2):
        text.append(f"{ctype} y[2] = {{1, 2}}, z[2] = {{0, 0}};")
        text.append(w.call(name, "x", "x", *rest, again=("y", "z", *rest)))
        text.append(f"bad += {holder} && z[1] != 4;")
    else:
        statement, source = second_name(w, ctype)
        text += [statement, w.call(name, source, "x", *rest)]
    return [Part("\n".join(text) + f"\nbad += {holder} && x[1] != 4;")]


def aliased_sendrecv(w: CWriter) -> list[Part]:
    """A short message has left before the other arrives, so this works by luck."""
    ctype, datatype = w.pick(*ELEMENTS)
    statement, source = second_name(w, ctype)
    send = source, "2", datatype, "(rank + 1) % size", "3"
    receive = "x", "2", datatype, "(rank + size - 1) % size", "3"
    call = w.call("MPI_Sendrecv", *send, *receive, WORLD, IGNORE)
    # The ranks send equal data, so that the order of arrival does not matter.
    return [Part(f"{ctype} x[2] = {{1, 2}};\n{statement}\n{call}\nbad += x[1] != 2;")]


def bytes_as_count(w: CWriter) -> list[Part]:
    """The buffers are static, so that an overrun leaves the stack alone."""
    ctype, datatype = w.pick(*ELEMENTS)
    count = w.pick("sizeof(x)", "sizeof x", f"2 * sizeof({ctype})")
    if w.twist("comment in a count", 0.15):
        count = f"2 /* elements */ * /* times */ sizeof({ctype})"
    full = f"static {ctype} x[2] = {{1, 2}};"
    check = "bad += x[1] != 2;"
    if w.twist("partner with room for the excess", 0.4):
        room = f"2 * sizeof({ctype})"
        root = w.call("MPI_Bcast", "x", count, datatype, "0", WORLD)
        other = w.call("MPI_Bcast", "x", room, datatype, "0", WORLD)
        return [
            Part(f"{full}\n{root}", "rank == 0"),
            Part(f"static {ctype} x[{room}];\n{other}\n{check}", "rank != 0"),
        ]
    empty = f"static {ctype} x[2];"
    if w.chance(0.5):
        call = w.call("MPI_Bcast", "x", count, datatype, "0", WORLD)
        return [Part(f"{empty}\nif (rank == 0) x[1] = 2;\n{call}\n{check}")]
    send = w.call("MPI_Send", "x", "2", datatype, "1", "0", WORLD)
    receive = w.call("MPI_Recv", "x", count, datatype, "0", "0", WORLD, IGNORE)
    return [
        Part(f"{full}\n{send}", "rank == 0"),
        Part(f"{empty}\n{receive}\n{check}", "rank == 1"),
    ]


def short_allocation(w: CWriter) -> list[Part]:
    """The smallest block that malloc gives has room for these."""
    size = w.pick("n", "n * sizeof(char)", "n * sizeof(int)")
    before = "int n = 2;"
    if w.twist("side effect", 0.3):
        before, size = "int n = 1;", size.replace("n", "++n", 1)
        w.effects.append("++n")
    elif w.twist("comment in a call", 0.3):
        size = size.replace("*", "* /* each */").replace("(i", "(/* of */ i")
    call = w.call("MPI_Bcast", "x", "n", "MPI_DOUBLE", "0", WORLD)
    text = f"""{before}
        double *x = (double *)malloc({size});
        x[0] = x[1] = rank + 1;
        {call}
        bad += x[1] != 1;
        free(x);"""
    return [Part(text)]


def total_as_count(w: CWriter) -> list[Part]:
    count = w.pick("2 * size", "size * 2", "total")
    root = ["0"] if w.chance(0.5) else []
    name = "MPI_Gather" if root else "MPI_Allgather"
    call = w.call(name, "mine", "2", "MPI_INT", "all", count, "MPI_INT", *root, WORLD)
    text = f"""int mine[2] = {{rank + 1, rank + 1}}, total = 2 * size;
        int *all = (int *)calloc(total, sizeof(int));
        {call}
        bad += rank == 0 && all[{w.pick("0] != 1", "2] != 2")};
        bad += total != 4;
        free(all);"""
    return [Part(text)]


def address_of_pointer(w: CWriter) -> list[Part]:
    ctype, datatype = w.pick(*ELEMENTS)
    declaration = f"{ctype} store[1] = {{0}}, *x = store;"
    value = "x[0]"
    way = w.one_twist(0.5, "array under #if", "scalar under #if")
    if way == "array under #if":
        declaration = w.arms(declaration, f"{ctype} x[1];")
    elif way:
        scalar = f"{ctype} x;\n#define VALUE x"
        declaration = w.arms(f"{declaration}\n#define VALUE x[0]", scalar)
        value = "VALUE"
    call = w.call("MPI_Bcast", "&x", "1", datatype, "0", WORLD)
    text = f"{declaration}\n{value} = rank + 4;\n{call}\nbad += {value} != 4;"
    return [Part(text)]


def reserved_vector(w: CWriter) -> list[Part]:
    w.includes.append("vector")
    fill = "x.data()[i] = 10 + i;"
    check = "bad += x.data()[3] != 13;"
    ways = "filled by push_back", "push_back under #if", "appended to later"
    way = w.one_twist(0.8, *ways)
    if way == ways[0]:
        fill = "x.push_back(10 + i);"
    elif way == ways[1]:
        fill = w.arms(fill, "x.push_back(10 + i);")
    elif way:
        check += "\nx.push_back(5);\nbad += x[0] != 5;"
    elif w.chance(0.5):
        check += "\nbad += x.size() != 4;"
    text = f"""std::vector<int> x;
        x.reserve(4);
        if (rank == 0) {{
        for (int i = 0; i < 4; i++) {{
        {fill}
        }}
        {w.call("MPI_Send", "x.data()", "4", "MPI_INT", "1", "0", WORLD)}
        }} else if (rank == 1) {{
        {w.call("MPI_Recv", "x.data()", "4", "MPI_INT", "0", "0", WORLD, IGNORE)}
        {check}
        }}"""
    return [Part(text)]


def wrong_prefix_sum(w: CWriter) -> list[Part]:
    remark = " /* before */" if w.twist("comment in a sum", 0.3) else ""
    loop = "for (int i = {}; i < size; i++) {{\n{}\n}}"
    table = f"places[i] = places[i - 1] +{remark} counts[i];"
    running = f"sum += counts[i];{remark}\nplaces[i] = sum;"
    if w.twist("statement under #if", 0.2):
        running = "sum += counts[i];" + w.arms("", "bad += sum < 1;")
        running += "places[i] = sum;"
    sums, second = w.pick(
        ("int places[2] = {0, 0};\n" + loop.format(1, table), 2),
        ("int places[2], sum = 0;\n" + loop.format(0, running), 3),
        (f"int places[2] = {{1,{remark} 3}};", 3),
    )
    counts = "static int all[3];\nint counts[2] = {1, 2};"
    check = "all[0] != 1 || all[1] != 2"
    if w.twist("sizes under #if", 0.4):
        # With gaps between the blocks, the same displacements are right.
        spaced = counts.replace("all[3]", "all[8]") + f"\nint second = {second};"
        counts = w.arms(f"{counts}\nint second = 1;", spaced)
        check = "all[second] != 2"
    root = ["0"] if w.chance(0.5) else []
    name = "MPI_Gatherv" if root else "MPI_Allgatherv"
    send = "mine", "counts[rank]", "MPI_INT"
    text = f"""if (size != 2) MPI_Abort({WORLD}, 1);
        int mine[2] = {{rank + 1, rank + 1}};
        {counts}
        {sums}
        {w.call(name, *send, "all", "counts", "places", "MPI_INT", *root, WORLD)}
        bad += rank == 0 && ({check});"""
    return [Part(text)]
