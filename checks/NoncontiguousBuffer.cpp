// mpi-noncontiguous-buffer: MPI is given a copy of a strided view, and goes on
// using it after the call that it was made for; or the binding refuses the
// view; or MPI is given the view's first element, and knows nothing of its
// gaps.

#include "checks/support/api/Check.h"
#include "checks/support/messages/Wording.h"
#include "lib/engine/memory/Views.h"
#include "lib/ir/Search.h"

namespace mpitidy::checks {

using namespace engine;
using ir::NodeKind;
using llvm::formatv;

static bool hasGaps(const Footprint &Used) {
  const ir::Node &View = *Used.Buffer->Source;
  // A copy that a caller has made lasts as long as the call of this function.
  return Used.matters() && View.is(ir::Builtin::Pack) &&
         !Used.Memory.Bytes.isLost() && Used.Memory.SizedBy == &View;
}

static bool readsConstant(const ir::Node &Value, llvm::StringRef Constant) {
  return Value.is(ir::Builtin::Pure) && Value.Name == Constant;
}

/// Whether the program tests the constant, other than to make this very call
/// where it is false.
static bool isGuarded(const MpiCall &Call, llvm::StringRef Constant) {
  bool IsTested = false;
  for (const ir::Node &Each : Call.unit().nodes()) {
    IsTested |= readsConstant(Each, Constant);
    if (!Each.is(NodeKind::If))
      continue;
    const ir::Node &Test = Each.operand(0);
    bool IsNegated = Test.is(NodeKind::Not);
    unsigned Unsupported = IsNegated ? 1 : 2;
    if (readsConstant(IsNegated ? Test.operand(0) : Test, Constant) &&
        Unsupported < Each.Operands.size() &&
        ir::contains(Each.operand(Unsupported), Call.Site))
      return false;
  }
  return IsTested;
}

static void reportRefusal(const MpiCall &Call, const Footprint &Used,
                          llvm::StringRef Name, Reporter &Report) {
  const ir::Node &View = *Used.Buffer->Source;
  Fault &Found =
      Report.warn(Call, *Used.Buffer,
                  formatv("{0} is not contiguous, so {1} raises an exception",
                          Name, Call.Called.Name));
  // Gaps in the datatype, or a count beyond the view, are meant for the array
  // that it is cut from.
  bool DescribesView =
      Used.Type && Used.Type->isDense() &&
      llvm::none_of(Used.Blocks, [&](const Block &Each) {
        return Call.exceeds(Each.end(), Used.Memory.Available, Each.bytes());
      });
  // A copy will do where MPI only reads it, and only once.
  bool CopySuffices = DescribesView && !Used.Receives &&
                      Call.Called.Runs != mpi::Mode::Persistent &&
                      Used.Rule->Moves == mpi::Transfer::Flow::Send &&
                      Call.Called.Kind != mpi::Family::OneSided;
  bool OtherHasGaps =
      llvm::any_of(Call.footprints(), [&](const Footprint &Other) {
        return &Other != &Used && hasGaps(Other);
      });
  if (CopySuffices && !OtherHasGaps)
    Found.fix("send a contiguous copy", Report.Syntax.useCopy(View),
              FixEffect::KeepsMessages);
  if (Found.Fix.empty())
    Found.note(View.Where, "use a contiguous array, and copy between the two");
  // A slice is always an array, but a name may hold something else for another
  // caller.
  if (Report.Syntax.text(View.Where)
          .ends_with(traitsOf(Call.Site).SubscriptEnd))
    Found.Repair.Suits = FixScope::AnyInput;
}

/// No binding takes counts or displacements with their strides.
static void checkKeptArrays(const MpiCall &Call, Reporter &Report) {
  for (const Argument &Each : Call.arguments()) {
    if (!Each.Formal->IsKept || Each.Formal->Passed != mpi::Passing::Array ||
        !Each.matters())
      continue;
    const ir::Node &View = withoutPointerCasts(*Each.Source);
    Region In = Call.region(Each);
    if (!View.is(ir::Builtin::Pack) || In.Bytes.isLost() || In.SizedBy != &View)
      continue;
    Report
        .warn(Call, Each,
              formatv("the argument for '{0}' is not contiguous, so {1} gets a "
                      "temporary copy that is gone when the call returns",
                      Each.Formal->Name, Call.Called.Name))
        .note(Each.Source->Where,
              "use a contiguous array that lasts until MPI is done");
    return;
  }
}

/// A count that is larger than the view is meant for the array around it.
static bool checkIgnoredGaps(const MpiCall &Call, const Footprint &Used,
                             Reporter &Report) {
  if (!Used.matters() || !Used.Memory.Heap || Used.isPlaced() ||
      Used.Blocks.size() != 1 || !Used.Type || !Used.Type->isDense())
    return false;
  const std::optional<GappedView> View =
      gappedViewAt(*Used.Memory.Heap, Used.Buffer->Holds);
  if (!View)
    return false;
  const Integer Bytes = Call.constraints().simplify(Used.Blocks[0].bytes());
  if (Bytes.isLost() || Call.range(Bytes - View->Run).High <= 0 ||
      Call.range(View->Bytes - Bytes).Low < 0 ||
      (Bytes != View->Bytes && Call.range(Bytes - View->Run).Low <= 0))
    return false;

  const std::string Text = Report.Syntax.text(View->Source->Where);
  Fault &Found = Report.warn(
      Call, *Used.Buffer,
      formatv("{0} is not contiguous, so {1} {2} the elements in its gaps",
              Text.empty() ? Used.Memory.describe("the view")
                           : "'" + Text + "'",
              Call.Called.Name, Used.Receives ? "overwrites" : "reads"));
  const std::int64_t Unit = Used.Type->Size.constant().value_or(0);
  auto Spell = [&](const Integer &Amount) {
    return Unit > 0 ? Amount.exactlyDividedBy(Unit).str() : "";
  };
  const std::string Run = Spell(View->Run);
  const std::string Stride = Spell(View->Stride);
  Found.note(View->Source->Where,
             Run.empty() || Stride.empty()
                 ? "use a contiguous copy, or a datatype with the same gaps"
                 : formatv("use a contiguous copy, or MPI_Type_vector with a "
                           "block length of {0} and a stride of {1}",
                           Run, Stride)
                       .str());
  return true;
}

void checkNoncontiguousBuffer(const MpiCall &Call, Reporter &Report) {
  const LanguageTraits &Traits = traitsOf(Call.Site);
  bool IsRefused = Traits.RefusesStridedBuffers;
  for (const Footprint &Each : Call.footprints()) {
    if (checkIgnoredGaps(Call, Each, Report))
      return;
    const ir::Node &View = *Each.Buffer->Source;
    if (!hasGaps(Each) || !(IsRefused || Each.Buffer->Formal->IsKept) ||
        (!IsRefused && isGuarded(Call, Traits.StridedSupportFlag)))
      continue;
    std::string Text = Report.Syntax.text(View.Where);
    std::string Name =
        Text.empty() ? Each.Memory.describe("the buffer") : "'" + Text + "'";
    if (IsRefused) {
      reportRefusal(Call, Each, Name, Report);
      return;
    }
    Fault &Found = Report.warn(
        Call, *Each.Buffer,
        View.Name.empty()
            ? formatv(
                  "{0} is not contiguous, so {1} gets a temporary copy that "
                  "is gone when the call returns",
                  Name, Call.Called.Name)
                  .str()
            : formatv("{0} is not contiguous, so {1} works only where {2} is "
                      "true",
                      Name, Call.Called.Name, View.Name)
                  .str());
    std::string Subarray = Report.Syntax.subarrayOf(View);
    Found.note(View.Where,
               Subarray.empty() || !Each.TypeHandle
                   ? "use a contiguous array that lasts until MPI is done"
                   : formatv("pass the whole array, and one element of the "
                             "datatype from MPI_Type_create_subarray({0}, ...)",
                             Subarray)
                         .str());
    return;
  }
  if (!IsRefused)
    checkKeptArrays(Call, Report);
}

} // namespace mpitidy::checks
