"""C and C++ faults with handles and with MPI's constants."""

from .c_writer import IGNORE, WORLD, CWriter, Part

PAIR = "MPI_Type_contiguous(2, MPI_INT, &pair)"


def missing_commit(w: CWriter) -> list[Part]:
    make = f"{PAIR};"
    ways = "made under #if", "made in a bare branch", "committed under #if"
    way = w.one_twist(0.6, *ways)
    if way == ways[0]:
        make = w.arms(make, "MPI_Type_vector(2, 1, 1, MPI_INT, &pair);")
    elif way == ways[1]:
        other = "MPI_Type_dup(MPI_2INT, &pair);"
        make = f"if (size > 1) // The usual case.\n{make}\nelse\n{other}"
    elif way:
        make += w.arms("", "MPI_Type_commit(&pair);")
    text = f"""int x[2] = {{rank, rank + 1}};
        MPI_Datatype pair;
        {make}
        {w.call("MPI_Bcast", "x", "1", "pair", "0", WORLD)}
        MPI_Type_free(&pair);
        bad += x[1] != 1;"""
    return [Part(text)]


def leak(w: CWriter) -> list[Part]:
    if w.chance(0.5):
        make = w.pick(f"MPI_Comm_dup({WORLD},", f"MPI_Comm_split({WORLD}, 0, rank,")
        make = f"MPI_Comm own;\n{make} &own);"
        arguments, free = ("x", "2", "MPI_INT", "0", "own"), "MPI_Comm_free(&own)"
        shared = f"MPI_Comm own = {WORLD};"
    else:
        make = f"MPI_Datatype pair;\n{PAIR};\nMPI_Type_commit(&pair);"
        arguments, free = ("x", "1", "pair", "0", WORLD), "MPI_Type_free(&pair)"
        shared = "MPI_Datatype pair = MPI_2INT;"
    later = ""
    if w.twist("predefined handle under #if", 0.15):
        make = w.arms(make, shared)
    else:
        use = f"MPI_Bcast({', '.join(arguments)})"
        later = w.later(w.pick(use, use, free), 0.8)
    text = f"""int x[2] = {{rank, rank + 1}};
        {make}
        {w.call("MPI_Bcast", *arguments)}
        {later}
        bad += x[1] != 1;"""
    return [Part(text, needs_function=True)]


def number_for_constant(w: CWriter) -> list[Part]:
    """In MPICH, -1 is any tag and no process. A null status is an error."""
    source, tag, status = w.pick(
        ("0", "-1", IGNORE), ("-2", "4", IGNORE), ("0", "4", "NULL")
    )
    send = w.call("MPI_Send", "&x", "1", "MPI_INT", "1", "4", WORLD)
    receive = w.call("MPI_Recv", "&x", "1", "MPI_INT", source, tag, WORLD, status)
    way = w.one_twist(0.5, "-1 as a source", "-1 as a destination")
    if way == "-1 as a source":
        receive += w.call("MPI_Recv", "&x", "1", "MPI_INT", "-1", "9", WORLD, IGNORE)
    elif way:
        send += w.call("MPI_Send", "&x", "1", "MPI_INT", "-1", "9", WORLD)
    return [
        Part(f"int x = 42;\n{send}", "rank == 0"),
        Part(f"int x = 0;\n{receive}\nbad += x != 42;", "rank == 1"),
    ]
