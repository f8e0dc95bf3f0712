// Questions about the code around a function, which its own run does not see.
//
// Each looks along the call graph, so that unrelated code, however much of it
// a project has, does not change the answer.

#ifndef MPITIDY_LIB_LINK_PROJECT_NEIGHBORS_H
#define MPITIDY_LIB_LINK_PROJECT_NEIGHBORS_H

#include "lib/link/project/Facts.h"

namespace mpitidy::link {

/// Whether a function near `Inside` makes the collective under a test that may
/// keep `Rank` away, and so may be the other ranks' part of it.
bool hasOtherHalf(const Project &Whole, Facts &Known, const Definition &Inside,
                  const CollectiveKey &Made, std::int64_t Rank);

/// Whether only some ranks may call the function, while the others make their
/// part of the collective in another.
bool mayBeForSomeRanks(const Project &Whole, const Definition &Inside,
                       const CollectiveKey &Made);

/// Whether `MPI_Finalize` may be called after the unit's entry function.
bool mayFinalizeAtExit(const Project &Whole, unsigned Unit);

/// Whether another program may be launched together with the unit's, and
/// exchange messages with it. Such programs need no test of their ranks.
bool hasPartnerProgram(const Project &Whole, unsigned Unit);

/// Whether another function may answer a message with that tag: it receives
/// first, and then sends. An empty tag is one that is no literal.
bool hasResponder(const Project &Whole, const Definition &Asking,
                  std::optional<std::int64_t> Tag);

} // namespace mpitidy::link

#endif
