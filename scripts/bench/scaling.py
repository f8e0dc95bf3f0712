"""Generates programs of any size.

Each ends with a count past its buffer, so that speed which comes from giving up
shows as a lost fault.
"""

from collections.abc import Callable

Files = dict[str, str]
PROGRAM = """\
#include <mpi.h>
{functions}
int main(int argc, char **argv) {{
  int rank, size, n = argc, last[4] = {{0}};
  double a[8] = {{0}}, b[8] = {{0}};
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int count = 5;
{body}
  MPI_Bcast(last, count, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return n;
}}
"""
FUNCTION = """\
static void step{i}(double *in, double *out, int n) {{
  for (int k = 0; k < n; k++)
    in[k] += {i};
  MPI_Allreduce(in, out, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}}
"""
STATE = "struct state { MPI_Comm comm; int rank, size; };\n"
FILE = """\
void step{i}(struct state *kept, double *in, double *out) {{
  in[0] = kept->rank + {i};
  MPI_Allreduce(in, out, 8, MPI_DOUBLE, MPI_SUM, kept->comm);
}}
"""
EXCHANGE = """\
  MPI_Irecv(b, 8, MPI_DOUBLE, (rank + size - 1) % size, {tag}, MPI_COMM_WORLD,
            &request);
  MPI_Send(a, 8, MPI_DOUBLE, (rank + 1) % size, {tag}, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allreduce(b, a, 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
"""
COMPUTATION = """\
  int v{i} = n + {i};
  if (a[{i} % 8] > v{i})
    n = v{i} % 7;
  for (int k = 0; k < 8; k++)
    b[k] += a[k] * v{i};
"""
MODULE = """\
module part{i}
  use {before}
contains
  subroutine step{i}(a, b)
    double precision :: a(8), b(8)
    integer :: ierr
    call MPI_Allreduce(a, b, 8, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierr)
  end subroutine
end module
"""
FORTRAN_PROGRAM = """\
program chain
  use part{last}
  double precision :: a(8) = 0, b(8)
  integer :: ierr, last(4) = 0
  call MPI_Init(ierr)
  call step{last}(a, b)
  call MPI_Bcast(last, 5, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call MPI_Finalize(ierr)
end program
"""


def repeat(template: str, size: int) -> str:
    return "".join(template.format(i=i, tag=i % 32768) for i in range(size))


def functions(size: int) -> Files:
    calls = repeat("  step{i}(a, b, 8);\n", size)
    return {"main.c": PROGRAM.format(functions=repeat(FUNCTION, size), body=calls)}


def call_sites(size: int) -> Files:
    return {"main.c": PROGRAM.format(functions="", body=repeat(EXCHANGE, size))}


def length(size: int) -> Files:
    return {"main.c": PROGRAM.format(functions="", body=repeat(COMPUTATION, size))}


def files(size: int) -> Files:
    prototypes = repeat("void step{i}(struct state *, double *, double *);\n", size)
    calls = repeat("  step{i}(&kept, a, b);\n", size)
    start = "  struct state kept = {MPI_COMM_WORLD, rank, size};\n"
    main = PROGRAM.format(functions=STATE + prototypes, body=start + calls)
    steps = {
        f"step{i}.c": f"#include <mpi.h>\n{STATE}{FILE.format(i=i)}"
        for i in range(size)
    }
    return {"main.c": main, **steps}


def modules(size: int) -> Files:
    chain = {
        f"part{i}.f90": MODULE.format(i=i, before=f"part{i - 1}" if i else "mpi")
        for i in range(size)
    }
    return {"main.f90": FORTRAN_PROGRAM.format(last=size - 1), **chain}


SHAPES: dict[str, Callable[[int], Files]] = {
    "files": files,
    "modules": modules,
    "functions": functions,
    "calls in a function": call_sites,
    "statements in a function": length,
}
