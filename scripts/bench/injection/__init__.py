"""Injects faults into real MPI call sites, for scripts/inject."""
