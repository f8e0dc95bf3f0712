// Finds the paths of a function that lose a handle which others release, and
// those that end the program without ending MPI.

#ifndef MPITIDY_LIB_ANALYSIS_HANDLES_LOSTPATHS_H
#define MPITIDY_LIB_ANALYSIS_HANDLES_LOSTPATHS_H

#include "lib/analysis/handles/LostHandles.h"

namespace mpitidy::analysis {

/// Whether some arm passes the free or the wait of a local's handle. Sets the
/// cause.
bool isSkipped(flow::Variation &Known, const HandleFates &Fates,
               const link::HandleMention &Made, LostHandle &Lost);

/// Whether each iteration of a loop stores its request over the last one's.
bool isOverwrittenInLoop(flow::Variation &Known, const HandleFates &Fates,
                         const link::HandleMention &Start);

/// The successful exits of an entry function that pass its `MPI_Finalize`.
std::vector<LostHandle> findEarlyExits(flow::Variation &Known,
                                       const ir::Function &Entry);

} // namespace mpitidy::analysis

#endif
