// Follows the MPI library itself from `MPI_Init` to `MPI_Finalize`.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_LIBRARYTRACKER_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_LIBRARYTRACKER_H

#include "lib/engine/lifetimes/ResourceReporter.h"

namespace mpitidy::engine {

class LibraryTracker {
public:
  LibraryTracker(Memory &Heap, const analysis::ModuleIndex &Unit,
                 ResourceTable &Table, ResourceReporter &Faults)
      : Heap(Heap), Unit(Unit), Table(Table), Faults(Faults) {}

  void startRun(const ir::Function &Root);
  void initialize(const MpiCall &Made);
  /// Ends the library, and with it every other resource.
  void finalize(const MpiCall &Made);
  /// Answers `MPI_Initialized` or `MPI_Finalized`, if the answer is known.
  void answerQuery(const MpiCall &Made);
  /// After a wrong call outside the library's lifetime, every later call would
  /// be as wrong. This keeps them from being reported too.
  void distrust(const MpiCall &Made);
  /// Code out of view runs, and may initialise or finalise the library.
  void passUnseen(bool MayNotReturn);
  /// Reports a missing `MPI_Finalize`.
  void endProgram(const ir::Node &At);

private:
  Memory &Heap;
  const analysis::ModuleIndex &Unit;
  ResourceTable &Table;
  ResourceReporter &Faults;
  /// The unit of the root function.
  unsigned ProgramUnit = 0;
};

} // namespace mpitidy::engine

#endif
