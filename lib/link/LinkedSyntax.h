// The syntax of a linked module: each question goes to the unit that it is
// about. Only a live unit gives text and spells edits.

#ifndef MPITIDY_LIB_LINK_LINKEDSYNTAX_H
#define MPITIDY_LIB_LINK_LINKEDSYNTAX_H

#include "lib/link/Part.h"

namespace mpitidy::link {

/// `Parts` may grow, and must outlive the result.
std::unique_ptr<ir::Syntax> makeLinkedSyntax(const std::deque<Part> &Parts);

} // namespace mpitidy::link

#endif
