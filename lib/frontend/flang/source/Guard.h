// Lets the front end go on when Flang crashes, or runs away with the memory.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_GUARD_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_GUARD_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace mpitidy::fortran {

/// Returns why `Work` did not come to its end, as an error in the file that
/// Flang was reading. What it has allocated is then lost.
std::optional<std::string> runGuarded(llvm::function_ref<void()> Work);

/// Within `Work`: limits what may be allocated from now on. Flang spells out
/// each element of a constant, however short its text.
void limitMemory(std::size_t SourceBytes);

} // namespace mpitidy::fortran

#endif
