#include "lib/ir/Node.h"

#include <tuple>

namespace mpitidy::ir {

Node::Immediate Node::immediate() const {
  switch (Kind) {
  case NodeKind::Integer:
  case NodeKind::MpiConstant:
    return Immediate::Number;
  case NodeKind::SizeOf:
  case NodeKind::String:
    return Immediate::Size;
  case NodeKind::Member:
    return Immediate::Offset;
  case NodeKind::Index:
  case NodeKind::Update:
    return Immediate::Stride;
  case NodeKind::Label:
  case NodeKind::Goto:
    return Immediate::Label;
  case NodeKind::Builtin:
    return Does >= Builtin::Thread ? Immediate::Number : Immediate::None;
  default:
    return Immediate::None;
  }
}

bool Node::isSameOperation(const Node &Other) const {
  auto Operation = [](const Node &Of) {
    return std::tuple(Of.Kind, Of.Op, Of.Does, Of.Constant, Of.Var, Of.Callee,
                      std::string_view(Of.Name), Of.CallsWrapper,
                      Of.MayCountElements, Of.WritesFirst, Of.HasTerminator,
                      Of.MayWrite);
  };
  return Operation(*this) == Operation(Other);
}

} // namespace mpitidy::ir
