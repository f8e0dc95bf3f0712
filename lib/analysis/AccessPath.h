// The variable, members and subscripts behind an address.

#ifndef MPITIDY_LIB_ANALYSIS_ACCESSPATH_H
#define MPITIDY_LIB_ANALYSIS_ACCESSPATH_H

#include "lib/ir/Module.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace mpitidy::analysis {

/// How the text of an expression gets from a base to an address. For
/// `&grid->rows[i]` the base is `grid`, and the steps are a load, the member
/// `rows` and a subscript. Conversions are not steps.
class AccessPath {
public:
  struct Step {
    enum class Kind : std::uint8_t {
      Member,
      Subscript,
      /// Reads what is stored at the address so far.
      Load,
      /// Goes from a list to its elements.
      ListData,
      /// Goes from a strided view to the view itself or a packed copy of it.
      Pack,
    };

    Kind Is = Kind::Member;
    const ir::Node *At = nullptr;

    [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  };

  explicit AccessPath(const ir::Node &Address);

  /// The node that the path starts from: the address of a variable, or any
  /// other node that is not a step, such as a call.
  [[nodiscard]] const ir::Node &base() const { return *Base; }
  /// The steps from the base to the address.
  [[nodiscard]] llvm::ArrayRef<Step> steps() const { return Steps; }

  /// The variable that the path starts from, or null.
  [[nodiscard]] const ir::Variable *variable() const {
    return Base->is(ir::NodeKind::Address) ? Base->Var : nullptr;
  }
  /// The variable whose own address this is, or null.
  [[nodiscard]] const ir::Variable *wholeVariable() const {
    return Steps.empty() ? variable() : nullptr;
  }
  /// The `Member` node if the last step selects a named member, or null.
  [[nodiscard]] const ir::Node *wholeMember() const;
  /// The name of the last named member, or else of the variable. It is empty
  /// if there is neither.
  [[nodiscard]] llvm::StringRef name() const;

private:
  const ir::Node *Base;
  llvm::SmallVector<Step, 4> Steps;
};

/// Returns `x` for the value `x`, under any conversions; otherwise null.
const ir::Variable *variableReadBy(const ir::Node &Value);

/// Returns `x` for `x = …` and for `x += …`; otherwise null.
const ir::Variable *variableWrittenBy(const ir::Node &Statement);

/// Returns the `Index` node for the value `a[i]`, under any conversions;
/// otherwise null.
const ir::Node *elementReadBy(const ir::Node &Value);

} // namespace mpitidy::analysis

#endif
