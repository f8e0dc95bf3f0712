- id: mpi-tidy
  name: mpi-tidy
  description: Finds wrong MPI calls in the C, C++, Fortran and Python sources of a commit.
  entry: scripts/launch
  language: script
  # A header often does not compile alone; it is linted where it is included.
  files: \.(c|C|cc|cpp|cxx|c\+\+|cu|hip|cuf|CUF|[fF](77|90|95|03|08|18)?|for|FOR|ftn|FTN|fpp|FPP|py|PY)$
  # mpi-tidy uses all cores itself, and shows a fault in a header once.
  require_serial: true

- id: mpi-tidy-project
  name: mpi-tidy (whole project)
  description: Lints the whole compile database when a source or a header changes.
  entry: scripts/launch
  language: script
  files: (\.(c|C|cc|cpp|cxx|c\+\+|cu|hip|cuf|CUF|[fF](77|90|95|03|08|18)?|for|FOR|ftn|FTN|fpp|FPP|py|PY|h|H|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tcc|tpp)|(^|/)\.clang-tidy)$
  pass_filenames: false
