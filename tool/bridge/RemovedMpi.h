// Lets code that uses what MPI 3 removed parse with Open MPI's header.

#ifndef MPITIDY_TOOL_BRIDGE_REMOVEDMPI_H
#define MPITIDY_TOOL_BRIDGE_REMOVEDMPI_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// Makes Open MPI's `mpi.h` declare the MPI 1 names, as MPICH's does, in place
/// of turning each use into a syntax error. Call it before the parse.
void declareRemovedMpi(clang::Preprocessor &Macros);

} // namespace mpitidy::tool

#endif
