#include "lib/analysis/AccessPath.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <optional>

namespace mpitidy::analysis {

using ir::NodeKind;
using StepKind = AccessPath::Step::Kind;

static std::optional<StepKind> stepAt(const ir::Node &Each) {
  if (Each.is(NodeKind::Member))
    return StepKind::Member;
  if (Each.is(NodeKind::Index))
    return StepKind::Subscript;
  if (Each.is(NodeKind::Load))
    return StepKind::Load;
  if (Each.is(ir::Builtin::ListData))
    return StepKind::ListData;
  if (Each.is(ir::Builtin::Pack))
    return StepKind::Pack;
  return std::nullopt;
}

static bool isNamedMember(const AccessPath::Step &Each) {
  return Each.is(StepKind::Member) && !Each.At->Name.empty();
}

AccessPath::AccessPath(const ir::Node &Address) : Base(&Address.unconverted()) {
  while (std::optional<StepKind> Is = stepAt(*Base)) {
    Steps.push_back({*Is, Base});
    Base = &Base->operand(0).unconverted();
  }
  std::ranges::reverse(Steps);
}

const ir::Node *AccessPath::wholeMember() const {
  return !Steps.empty() && isNamedMember(Steps.back()) ? Steps.back().At
                                                       : nullptr;
}

llvm::StringRef AccessPath::name() const {
  for (const Step &Each : llvm::reverse(Steps))
    if (isNamedMember(Each))
      return Each.At->Name;
  return variable() ? llvm::StringRef(variable()->Name) : llvm::StringRef();
}

/// Returns the address that the value is loaded from, if it is of that kind.
static const ir::Node *loadedFrom(const ir::Node &Value, NodeKind Kind) {
  const ir::Node &Bare = Value.unconverted();
  return Bare.is(NodeKind::Load) && Bare.operand(0).is(Kind) ? &Bare.operand(0)
                                                             : nullptr;
}

const ir::Variable *variableReadBy(const ir::Node &Value) {
  const ir::Node *Address = loadedFrom(Value, NodeKind::Address);
  return Address ? Address->Var : nullptr;
}

const ir::Variable *variableWrittenBy(const ir::Node &Statement) {
  bool Writes = Statement.is(NodeKind::Store) || Statement.is(NodeKind::Update);
  return Writes && Statement.operand(0).is(NodeKind::Address)
             ? Statement.operand(0).Var
             : nullptr;
}

const ir::Node *elementReadBy(const ir::Node &Value) {
  return loadedFrom(Value, NodeKind::Index);
}

} // namespace mpitidy::analysis
