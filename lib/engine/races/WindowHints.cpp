#include "lib/engine/races/WindowHints.h"

namespace mpitidy::engine {

static const Argument *infoGivenTo(const MpiCall &Made) {
  const auto *Found = llvm::find_if(Made.arguments(), [](const Argument &Each) {
    return Each.Formal->Handle == mpi::HandleKind::Info &&
           Each.Formal->Use == mpi::Access::In;
  });
  return Found == Made.arguments().end() ? nullptr : Found;
}

/// The literal that the argument points to, if it does.
static std::optional<llvm::StringRef> textOf(const MpiCall &Made,
                                             const Argument &Given) {
  const Region Memory = Made.region(Given);
  if (Memory.SizedBy && Memory.SizedBy->is(ir::NodeKind::String) &&
      Memory.Offset == 0 && !Memory.SizedBy->Name.empty())
    return llvm::StringRef(Memory.SizedBy->Name).trim();
  return std::nullopt;
}

void WindowHints::apply(const MpiCall &Made) {
  const Argument *Given = infoGivenTo(Made);
  const Resource *Info = Given ? Made.resource(Given->Holds) : nullptr;
  if (!Info || Made.Called.Does != mpi::Effect::InfoSet)
    return;
  AtomicRules &Rules = Infos[Info];
  const std::optional<llvm::StringRef> Key = textOf(Made, Made.arguments()[1]);
  std::optional<llvm::StringRef> Text = textOf(Made, Made.arguments()[2]);
  if (!Made.Context.IsDefinite)
    Text.reset();
  if (!Key) {
    Rules = UnknownHints;
  } else if (Key == "accumulate_ops") {
    Rules.MixesWithNoOp = Text != "same_op";
    Rules.MixesOps = Rules.MixesWithNoOp && Text != "same_op_no_op";
  } else if (Key == "accumulate_ordering") {
    Rules.ReadAfterWrite = !Text || Text->contains("raw");
    Rules.WriteAfterRead = !Text || Text->contains("war");
  }
}

AtomicRules WindowHints::rulesFor(const MpiCall &Made) const {
  const Value &Handle = infoGivenTo(Made)->Holds;
  if (Handle.means(mpi::Meaning::Null))
    return {};
  const Resource *Info = Made.resource(Handle);
  return Info && !Info->hasEscaped() && Infos.contains(Info)
             ? Infos.lookup(Info)
             : UnknownHints;
}

} // namespace mpitidy::engine
