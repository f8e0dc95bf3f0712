#include "lib/engine/memory/Accesses.h"

namespace mpitidy::engine {

llvm::SmallVector<MemoryAccess, 2> accessesOf(const ir::Node &Call,
                                              llvm::ArrayRef<Value> Given) {
  using ir::Builtin;
  auto BytesOf = [&](unsigned Count) {
    return Given[Count].number() * Call.Element->Size;
  };
  switch (Call.Does) {
  case Builtin::Copy:
    return {{Given[1], Given[2].number()}, {Given[0], Given[2].number(), true}};
  case Builtin::SetBytes:
    return {{Given[0], Given[2].number(), true}};
  case Builtin::Fill:
  case Builtin::Iota:
    return {{Given[0], BytesOf(1), true}};
  case Builtin::InclusiveScan:
  case Builtin::ExclusiveScan:
    return {{Given[2], BytesOf(1), true}, {Given[0], BytesOf(1)}};
  case Builtin::Sum:
  case Builtin::Read:
    return {{Given[0], BytesOf(1)}};
  case Builtin::Overwrite:
    if (Call.WritesFirst)
      return {{Given[0], 1, true}};
    return {};
  case Builtin::StringLength:
    return {{Given[0], 1}};
  case Builtin::ListAssign:
    return {{Given[1], BytesOf(2)}};
  default:
    return {};
  }
}

} // namespace mpitidy::engine
