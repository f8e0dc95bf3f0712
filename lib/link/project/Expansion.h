// Resolves the calls in a summary's terms, with what their callees yield.

#ifndef MPITIDY_LIB_LINK_PROJECT_EXPANSION_H
#define MPITIDY_LIB_LINK_PROJECT_EXPANSION_H

#include "lib/link/project/Project.h"

namespace mpitidy::link {

class Expansion {
public:
  explicit Expansion(const Project &Whole) : Whole(Whole) {}

  /// Turns a term of the function's summary into one of `Table`, which has
  /// neither calls nor choices. Its parameters stay.
  TermId expand(const Definition &In, TermId Own);
  /// What a call gives its caller. See `Output::Through`.
  TermId outputOfCall(const Definition &In, unsigned Call, unsigned Through);
  /// What the function gives any caller, in terms of its parameters.
  TermId outputOf(const Definition &Callee, unsigned Through);
  /// Puts the call's arguments in place of the parameters in a callee's term.
  TermId substitute(TermId Expanded, const Definition &In,
                    const CallSummary &Call);
  /// Makes a term like this one, with operands that `Rewrite` gives.
  TermId rebuild(Term From, llvm::function_ref<TermId(TermId)> Rewrite);
  [[nodiscard]] bool isNullHandle(TermId Value) const;

  Terms Table;

private:
  [[nodiscard]] TermId agree(TermId A, TermId B) const;
  [[nodiscard]] bool isSerialValue(TermId Literal, TermId Other) const;

  const Project &Whole;
  /// An entry is 0 while it is being worked out.
  llvm::DenseMap<std::pair<const Definition *, TermId>, TermId> Expanded;
  llvm::DenseMap<std::pair<const Definition *, unsigned>, TermId> Outputs;
  unsigned Depth = 0;
};

} // namespace mpitidy::link

#endif
