#include "lib/link/project/Effects.h"

#include "llvm/ADT/StableHashing.h"

namespace mpitidy::link {

bool Effects::changesOnlyReals() const {
  return !has(Trait::CallsMpi | Trait::MayExit | Trait::CallsUnknown |
              Trait::CallsLibrary | Trait::WritesAnything | Trait::Frees |
              Trait::CopiesHandles | Trait::UsesDevice) &&
         llvm::all_of(Parameters,
                      [](Use Each) { return !any(Each & ~Use::Captured); }) &&
         Writes.empty();
}

bool Effects::include(const Effects &Callee) {
  const auto Before = std::pair(Traits, Collectives);
  Traits |= Callee.Traits;
  Collectives |= Callee.Collectives;
  return Writes.merge(Callee.Writes) ||
         Before != std::pair(Traits, Collectives);
}

std::uint64_t Effects::digest() const {
  llvm::SmallVector<llvm::stable_hash, 16> Parts{
      static_cast<std::uint64_t>(Traits),
      Writes.digest(),
      Collectives,
      Weight,
      OwnCost,
      NeverReturns};
  for (Use Each : Parameters)
    Parts.push_back(static_cast<std::uint64_t>(Each));
  return llvm::stable_hash_combine(Parts);
}

const Effects &Effects::unknown() {
  static const Effects Anything{Trait::CallsUnknown | Trait::WritesAnything |
                                Trait::MayExit};
  return Anything;
}

} // namespace mpitidy::link
