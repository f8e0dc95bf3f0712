#include "lib/engine/events/Operand.h"

namespace mpitidy::engine {

using ir::NodeKind;

const ir::Node *Operand::expression() const {
  const ir::Node *Written = Source;
  if (IsEntry)
    Written =
        Source && Source->is(NodeKind::Store) ? Source->Operands[1] : nullptr;
  return Written && !Written->unconverted().Implicit ? Written : nullptr;
}

/// Whether the address names one entry, however often it runs.
static bool isOneEntry(const ir::Node &Address) {
  switch (Address.Kind) {
  case NodeKind::Index:
    return Address.operand(1).unconverted().is(NodeKind::Integer);
  case NodeKind::Convert:
    return isOneEntry(Address.operand(0));
  default:
    return Address.is(NodeKind::Address) || Address.is(NodeKind::Member) ||
           Address.is(ir::Builtin::ListData);
  }
}

const ir::Node *Operand::spelling() const {
  const ir::Node *Written = expression();
  return Written && (!IsEntry || isOneEntry(Source->operand(0))) ? Written
                                                                 : nullptr;
}

} // namespace mpitidy::engine
