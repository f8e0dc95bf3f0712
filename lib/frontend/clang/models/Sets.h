// `std::set` and `std::unordered_set` of integers, in which programs keep
// ranks.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_MODELS_SETS_H
#define MPITIDY_LIB_FRONTEND_CLANG_MODELS_SETS_H

#include "lib/frontend/clang/lowering/Calls.h"

namespace mpitidy::frontend::library {

ir::Node *constructSet(Body &Code, Saved Place, clang::QualType T,
                       Arguments From);
ir::Node *callSet(Body &Code, const Invocation &Call);

} // namespace mpitidy::frontend::library

#endif
