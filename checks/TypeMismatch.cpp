// mpi-type-mismatch: the datatype does not describe the buffer's elements.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "lib/engine/events/TypeFit.h"
#include "lib/ir/Search.h"
#include "lib/mpi/Reduction.h"

namespace mpitidy::checks {

using namespace engine;
using ir::TypeKind;
using llvm::formatv;

/// Characters that have room for the data are taken for raw storage.
static bool isRawStorage(const MpiCall &Call, const Footprint &Touched,
                         const TypeConflict &Found) {
  const Region &In = Touched.Memory;
  if (!In.Element->isByte())
    return false;
  if (In.Enclosing != In.Element)
    return Found.Offset != In.Phase ||
           Found.Found.RunEnd - In.Phase >= Found.Expected->Size;
  if (!In.variable() || Touched.Blocks.size() != 1)
    return true;
  const Block &Only = Touched.Blocks[0];
  bool CountsCharacters = Call.range(In.Available - Only.Count).Low >= 0 &&
                          Call.exceeds(Only.end(), In.Available, Only.bytes());
  return !CountsCharacters && In.Available.constant() >= Found.Expected->Size;
}

/// Whether the binding works the count out, from the buffer and the datatype.
static bool hasImpliedCount(const Footprint &Touched) {
  return Touched.Count && !Touched.Count->Source->Where &&
         Touched.Count->Source->Implicit;
}

/// Whether the count makes up for the datatype, as in `sizeof x, MPI_CHAR`.
static bool isCopiedBytewise(const MpiCall &Call, const Footprint &Touched,
                             const TypeConflict &Found) {
  const ir::Type *There = Found.Found.Ty;
  if (Call.argument(mpi::Role::Op) || !There)
    return false;
  Integer Bytes =
      Touched.Blocks.size() == 1 ? Touched.Blocks[0].bytes() : Integer();
  const Integer &Available = Touched.Memory.Available;
  if (Found.Expected->Size == 1) {
    bool CountsElements =
        Bytes * There->Size == Available ||
        (Touched.Count && Touched.Type && Touched.Type->Predefined &&
         Touched.Count->Holds.constant().value_or(There->Size) < There->Size);
    return Bytes.has(FromSizeOf) || !CountsElements;
  }
  const ir::Node *Count = Touched.Count ? Touched.Count->Holds.Origin : nullptr;
  if (Touched.Memory.Element->is(TypeKind::Record) && Count &&
      Count->is(ir::NodeKind::Binary) && Count->Op == ir::Operator::Divide &&
      Count->operand(1).unconverted().is(ir::NodeKind::SizeOf))
    return Count->operand(1).unconverted().size() == Found.Expected->Size;
  return There->isIntegral() && Touched.Type &&
         Touched.Type->Predefined == Found.Expected &&
         (Found.Expected->Holds == mpi::Content::Signed ||
          Found.Expected->Holds == mpi::Content::Unsigned) &&
         !Touched.Memory.Element->isByte() && Bytes == Available &&
         Found.Expected->Size < There->Size;
}

/// A work array of reals that is cast at the call is being put to another use.
static bool isReused(const Footprint &Touched, const TypeConflict &Found) {
  const Region &In = Touched.Memory;
  if (!traitsOf(*Touched.Buffer->Source).HasCasts)
    return false;
  if (In.Available == In.Element->Size || In.Enclosing != In.Element ||
      (In.Element->isIntegral() && Found.Expected->Holds != mpi::Content::Real))
    return false;
  for (const ir::Node *Cast = Touched.Buffer->Source;
       Cast->is(ir::NodeKind::Convert); Cast = Cast->Operands[0])
    if (!Cast->Implicit && Cast->Ty->Element &&
        isLaidOutAs(*Found.Expected, *Cast->Ty->Element))
      return true;
  return false;
}

/// Whether the binding supplies the datatype, and it is `New` by another name.
static bool isInferredAs(const Footprint &Touched, const mpi::Constant &New) {
  const mpi::Constant *Basic = Touched.Type ? Touched.Type->Basic : nullptr;
  return Basic && Touched.TypeHandle->Source->Implicit &&
         !Touched.TypeHandle->Source->Where && Basic->Holds == New.Holds &&
         Basic->Size == New.Size;
}

/// Edits that give every buffer of the call the datatype `New`.
static ir::Edits useDatatype(const MpiCall &Call, const mpi::Constant &Old,
                             const mpi::Constant &New) {
  // A complex is two reals, so the count would have to change too.
  if ((Old.Holds == mpi::Content::Complex) !=
      (New.Holds == mpi::Content::Complex))
    return {};
  const Argument *Op = Call.argument(mpi::Role::Op);
  if (Op &&
      !(Op->Holds.Named && mpi::isReductionDefined(*Op->Holds.Named, New)))
    return {};
  ir::Edits Edits;
  for (const Footprint &Each : Call.footprints()) {
    const Region &In = Each.Memory;
    if (!Each.TypeHandle || Each.Buffer->Holds.means(mpi::Meaning::InPlace) ||
        (Each.Type && Each.Type->Basic == &New) || isInferredAs(Each, New))
      continue;
    bool Suits = In.Element ? In.Element->Size == New.Size &&
                                  isLaidOutAs(New, *leafAt(*In.Element, 0).Ty)
                            : !Each.Buffer->Holds.Target;
    if (!Suits || !Each.Type || Each.Type->Basic != &Old ||
        Each.Type->UsesBytes)
      return {};
    for (const Block &Part : Each.Blocks)
      if (Part.Count.has(FromSizeOf) ||
          (!hasImpliedCount(Each) &&
           Call.exceeds(Part.end() * New.Size,
                        In.Available * Each.Type->Basic->Size, Part.bytes())))
        return {};
    const Operand &Named =
        Each.Type->Predefined ? *Each.TypeHandle : Each.Type->BasicSource;
    if (!append(Edits, replaceConstant(Named, New)))
      return {};
  }
  // The target of a one-sided call has a datatype too, and a type out of view.
  return Call.Called.Kind == mpi::Family::OneSided ? ir::Edits() : Edits;
}

static std::string explain(const Footprint &Touched,
                           const TypeConflict &Found) {
  const Region &In = Touched.Memory;
  const mpi::Constant *Named =
      Touched.Type ? Touched.Type->Predefined : nullptr;
  std::string Buffer = In.describe("the buffer");
  if (Found.Is == TypeConflict::Kind::Misplaced)
    return formatv(
        "{0} has an {1} at byte {2} of {3}, where no value of {4} begins",
        Named ? Named->Name : "the datatype", Found.Expected->Name,
        Found.Offset - In.Phase, Buffer, describe(*In.Element));
  std::string Has =
      In.Element->is(TypeKind::Record)
          ? formatv("member '{0}' of {1} is {2}", Found.Found.Path, Buffer,
                    describe(*Found.Found.Ty))
                .str()
          : formatv("{0} holds {1}", Buffer, describe(*In.Element)).str();
  if (Named == Found.Expected)
    return formatv("{0} but the datatype is {1}", Has, describe(*Named));
  return formatv("{0} but {1} has {2} there", Has,
                 Named ? Named->Name : "the datatype",
                 describe(*Found.Expected));
}

/// A library that is built for another target has its own idea of `long`, and
/// nothing says whether it or the target decides.
static bool suitsForeignLibrary(const MpiCall &Call,
                                const TypeConflict &Found) {
  const mpi::Constant &Usual = *mpi::findConstant(Found.Expected->Name);
  return Call.unit().HasForeignMpiHeader &&
         Found.Is == TypeConflict::Kind::OtherType &&
         llvm::StringRef(Usual.CType).ends_with("long") &&
         Found.Found.Ty->is(TypeKind::Integer) &&
         Found.Found.Ty->Size == Usual.Size;
}

/// Whether counts and strides may be in units of the wrong datatype on purpose,
/// as when each `long` goes as two `MPI_INT`. Another datatype then moves other
/// elements.
static bool mayCountOldUnits(const Footprint &Touched, std::int64_t Old,
                             std::int64_t New) {
  const Integer &Room = Touched.Memory.Available;
  // A binding that supplies the count derives it from the datatype.
  bool IsImplied = Touched.Count && !Touched.Count->Source->Where &&
                   !Touched.Type->Constructor;
  if (Old == New || Touched.Blocks.empty() || IsImplied)
    return false;
  const Block &Last = Touched.Blocks.back();
  if (Last.end() * New == Room * Old)
    return false;
  if (Old > New && Touched.Count &&
      ir::anyNode(*Touched.Count->Source, [](const ir::Node &Part) {
        return Part.is(ir::NodeKind::Binary) && Part.Op == ir::Operator::Divide;
      }))
    return true;
  if (Old > New)
    return Last.end() == Room;
  return llvm::all_of(Touched.Blocks, [&](const Block &Each) {
    return !Each.bytes().exactlyDividedBy(New).isLost() &&
           !Each.end().exactlyDividedBy(New).isLost();
  });
}

static void checkFootprint(const MpiCall &Call, const Footprint &Touched,
                           Reporter &Report) {
  const Region &In = Touched.Memory;
  std::optional<TypeConflict> Found = findTypeConflict(Call, Touched);
  if (!Found || Found->Is == TypeConflict::Kind::Indirect)
    return;
  bool RunsPastMember = In.MemberRoom.constant() && Touched.Type &&
                        Touched.Type->Basic == Found->Expected &&
                        Found->Offset - In.Phase >= *In.MemberRoom.constant();
  if (RunsPastMember || isRawStorage(Call, Touched, *Found) ||
      isCopiedBytewise(Call, Touched, *Found) || isReused(Touched, *Found) ||
      suitsForeignLibrary(Call, *Found))
    return;

  Fault &Mismatch =
      Report.warn(Call, *Touched.Buffer, explain(Touched, *Found));
  noteSize(Mismatch, In);
  if (!Touched.Type)
    return;
  if (Touched.Type->Constructor)
    Mismatch.note(Touched.Type->Constructor->Where,
                  "the datatype is built here");
  else
    noteOrigin(Mismatch, *Touched.TypeHandle, "the datatype");
  const mpi::Constant *New = datatypeOf(*In.Element);
  if (!New || !Touched.Type->Basic ||
      Found->Is != TypeConflict::Kind::OtherType)
    return;
  ir::Edits Edits = useDatatype(Call, *Touched.Type->Basic, *New);
  std::string Advice = formatv("use {0}", New->Name);
  // A datatype that suits one instantiation seldom suits the whole template.
  bool EditsTemplate =
      Call.Site.Owner->IsInstantiation &&
      llvm::any_of(Call.arguments(), [&](const Argument &Each) {
        return !Edits.empty() && Each.Source->Where == Edits.front().Where;
      });
  // A typedef of a real type may exist to switch the precision.
  bool MayBeSwitched =
      In.Element->is(TypeKind::Real) && !In.Element->HasFixedPrecision &&
      !llvm::StringRef(In.Element->Name).ends_with(In.Element->CanonicalName);
  Mismatch.fix(Advice, Edits);
  if (EditsTemplate || MayBeSwitched)
    Mismatch.withhold({Applicability::Suggested,
                       EditsTemplate ? "the template's other uses"
                                     : "that no build has another precision"});
  else if (mayCountOldUnits(Touched, Touched.Type->Basic->Size,
                            In.Element->Size))
    Mismatch.withhold({Applicability::Suggested,
                       formatv("that the counts are of elements, not of {0}",
                               Touched.Type->Basic->Name)});
  Mismatch.Repair.AssumesSizes = true;
  Mismatch.Repair.NewDatatype = New;
}

/// Whether only MPI calls are given the variable or its address, so that a fix
/// may change its type.
static bool isOnlyIndexed(const ir::Node &Tree, const ir::Variable &Var,
                          bool InCall = false) {
  if (Tree.is(ir::NodeKind::Address))
    return !InCall || Tree.Var != &Var;
  bool Keeps = Tree.is(ir::NodeKind::Store) && Tree.Ty->is(TypeKind::Pointer);
  bool Calls = Tree.is(ir::NodeKind::Unknown) ||
               (Tree.Kind >= ir::NodeKind::Call &&
                !Tree.is(ir::NodeKind::MpiCall) && !Tree.Implicit);
  return llvm::all_of(Tree.Operands, [&](const ir::Node *Operand) {
    return isOnlyIndexed(*Operand, Var, InCall || Keeps || Calls);
  });
}

/// Counts, displacements and results have a width that no datatype can change.
static void checkWidth(const MpiCall &Call, const Argument &Given,
                       Reporter &Report) {
  const mpi::Parameter &Formal = *Given.Formal;
  const ir::Type *Entry = Given.entryType();
  if ((Formal.Entries != mpi::Entry::Int &&
       Formal.Entries != mpi::Entry::Wide) ||
      !Entry || Given.Matters == Significance::None ||
      Call.entriesNeeded(Given) == 0)
    return;
  Region In = Call.region(Given);
  const ir::Type *Held = In.Element;
  if (!In.Target || !Held || Held->isByte() ||
      (!Held->is(TypeKind::Real) &&
       (!Held->isIntegral() || Held->Size == Entry->Size)))
    return;
  Fault &Found =
      Report.warn(Call, Given,
                  formatv("{0} holds {1} but MPI {2} {3} as {4}",
                          In.describe("the argument"), describe(*Held),
                          Formal.Use == mpi::Access::In ? "reads" : "writes",
                          describe(Given), describe(*Entry)));
  noteSize(Found, In);
  const ir::Variable *Var = In.variable();
  if (Var && Var->TypeWhere &&
      llvm::is_contained(Call.Site.Owner->Locals, Var) &&
      In.Enclosing == Held && Held->Size < Entry->Size && Held->isIntegral() &&
      Report.Syntax.text(Var->TypeWhere) == Held->Name &&
      isOnlyIndexed(*Call.Site.Owner->Body, *Var))
    Found.fix(formatv("declare it as {0}", Entry->Name),
              {{Var->TypeWhere, Entry->Name}});
}

void checkTypeMismatch(const MpiCall &Call, Reporter &Report) {
  for (const Argument &Each : Call.arguments())
    checkWidth(Call, Each, Report);
  for (const Footprint &Each : Call.footprints())
    checkFootprint(Call, Each, Report);
}

} // namespace mpitidy::checks
