import numpy
from mpi4py import MPI

values = numpy.zeros(4, dtype="d")
MPI.COMM_WORLD.Bcast([values, MPI.INT], root=0)
