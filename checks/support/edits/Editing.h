// The edits that the fixes of several checks share.

#ifndef MPITIDY_CHECKS_SUPPORT_EDITS_EDITING_H
#define MPITIDY_CHECKS_SUPPORT_EDITS_EDITING_H

#include "checks/support/api/Check.h"

namespace mpitidy::checks {

/// Writes `Text` in place of the operand; no edits if either is missing.
ir::Edits replace(const engine::Operand &Old, std::string Text);

/// Exchanges two arguments.
ir::Edits swap(const ir::Syntax &Syntax, const engine::Argument &A,
               const engine::Argument &B);

/// Replaces the constant where a function returns or stores it, or else
/// replaces the operand itself.
ir::Edits replaceConstant(const engine::Operand &Old, const mpi::Constant &New);

/// Whether the expression is made of literals and constants alone.
bool isConstant(const ir::Node &Tree);

/// The argument's text, if evaluating it twice is the same as once; or empty.
std::string repeatableText(const ir::Syntax &Syntax,
                           const engine::Argument &Given);

/// In `n * sizeof(T)` with a `T` of `Bytes`, the `n`; or null.
const ir::Node *factorBesideSizeOf(const ir::Node &Product, std::int64_t Bytes);

/// Appends `More`. Returns false if it is empty, so that the caller can give up
/// a fix that lacks a part.
bool append(ir::Edits &Edits, const ir::Edits &More);

} // namespace mpitidy::checks

#endif
