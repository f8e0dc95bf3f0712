"""Random MPI programs, and what MPICH does with them: see scripts/differential."""
