# Programs that compare lib/mpi with the installed MPI libraries. The .test
# files here run them.

add_executable(mpitidy-compare-header CompareHeader.cpp)
target_link_libraries(mpitidy-compare-header PRIVATE mpitidy-mpi LLVM)

# FindMPI would settle on whichever library is the system's default.
find_program(MPITIDY_MPICC_MPICH mpicc.mpich REQUIRED)
execute_process(COMMAND ${MPITIDY_MPICC_MPICH} -show
  OUTPUT_VARIABLE mpich_command COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " -I[^ \n]+" mpich_includes "${mpich_command}")
string(REGEX MATCHALL " -[Ll][^ \n]+" mpich_libraries "${mpich_command}")
list(TRANSFORM mpich_includes REPLACE "^ -I" "")
list(TRANSFORM mpich_libraries STRIP)

add_executable(mpitidy-compare-datatypes CompareDatatypes.cpp)
target_compile_definitions(mpitidy-compare-datatypes PRIVATE MPICH_SKIP_MPICXX)
target_include_directories(mpitidy-compare-datatypes SYSTEM PRIVATE
  ${mpich_includes})
target_link_libraries(mpitidy-compare-datatypes PRIVATE
  mpitidy-mpi LLVM ${mpich_libraries})
