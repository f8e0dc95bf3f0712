#include "lib/analysis/LateReads.h"

#include "lib/analysis/AccessPath.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace mpitidy::analysis {

using ir::Builtin;
using ir::NodeKind;
using mpi::Effect;

namespace {

/// The part of a variable that an address lies in, whatever its subscripts.
struct Part {
  /// Stands for following a pointer among the selectors.
  static constexpr llvm::StringLiteral Pointee = "*";

  const ir::Variable *Var = nullptr;
  /// The names of the members on the way, and `Pointee` for each pointer.
  llvm::SmallVector<llvm::StringRef, 2> Selectors;

  bool operator==(const Part &) const = default;

  /// Whether `Other` is this part or a member of it.
  [[nodiscard]] bool contains(const Part &Other) const {
    llvm::ArrayRef<llvm::StringRef> Rest = Other.Selectors;
    return Var == Other.Var &&
           Rest.take_front(Selectors.size()).equals(Selectors) &&
           (Rest.size() == Selectors.size() ||
            Rest[Selectors.size()] != Pointee);
  }
};

/// A nonblocking receive whose buffer the compiler may have a stale copy of.
struct Pending {
  Part Buffer;
  /// Where the request is kept, or else the window.
  Part Handle;
  const ir::Node *Receive = nullptr;
  const ir::Node *Completion = nullptr;

  bool operator==(const Pending &) const = default;
};

class Scanner {
public:
  void scan(const ir::Node &Next);

  std::vector<LateRead> Found;

private:
  void join(llvm::ArrayRef<Pending> Other);
  void branch(const ir::Node &If);
  void loop(const ir::Node &Loop);
  void read(const ir::Node &Address, const ir::Node &Use);
  void complete(const ir::Node &Call);
  void callMpi(const ir::Node &Call);

  std::vector<Pending> Open;
  /// The receives that were open at a jump, by the label that it goes to.
  std::map<std::int64_t, std::vector<Pending>> Jumped;
  bool IsRepeating = false;
};

} // namespace

static Part partOf(const ir::Node &Address) {
  using Kind = AccessPath::Step::Kind;
  AccessPath Path(Address);
  Part Found{Path.variable()};
  for (const AccessPath::Step &Each : Path.steps()) {
    // These lead to memory that is not the variable's own.
    if (Each.is(Kind::ListData) || Each.is(Kind::Pack))
      return {};
    if (Each.is(Kind::Member) && !Each.At->Name.empty())
      Found.Selectors.push_back(Each.At->Name);
    else if (Each.is(Kind::Load) && Each.At->Ty->is(ir::TypeKind::Pointer))
      Found.Selectors.push_back(Part::Pointee);
  }
  return Found;
}

/// Whether the memory is the variable's own, and not what a member points to.
static bool mayBeCached(const Part &Buffer) {
  return Buffer.Var && Buffer.Var->MayBeCached &&
         (Buffer.Selectors.size() == 1 ||
          !llvm::is_contained(Buffer.Selectors, Part::Pointee));
}

void Scanner::read(const ir::Node &Address, const ir::Node &Use) {
  if (Open.empty())
    return;
  Part Read = partOf(Address);
  for (const Pending &Each : Open)
    if (Each.Completion && Each.Buffer.contains(Read) &&
        llvm::none_of(
            Found, [&](const LateRead &Old) { return Old.Buffer == Read.Var; }))
      Found.push_back({Read.Var, Each.Receive, Each.Completion, &Use});
}

void Scanner::complete(const ir::Node &Call) {
  for (const ir::Node *Operand : Call.Operands)
    for (Pending &Each : Open)
      if (Each.Handle.Var && partOf(*Operand) == Each.Handle)
        Each.Completion = &Call;
}

void Scanner::callMpi(const ir::Node &Call) {
  const mpi::Procedure *Called = mpi::findProcedure(Call.Name);
  if (!Called || Call.Operands.size() < Called->Parameters.size())
    return;
  if (llvm::is_contained({Effect::CompleteAll, Effect::CompleteAny,
                          Effect::CompleteSome, Effect::Fence, Effect::Unlock,
                          Effect::Flush, Effect::AccessComplete},
                         Called->Does))
    complete(Call);
  std::optional<unsigned> Handle = Called->find(mpi::Role::Request);
  if (!Handle)
    Handle = Called->find(mpi::Role::Window);
  for (const mpi::Transfer &Each : Called->Transfers)
    if (Part Buffer = partOf(Call.operand(Each.Buffer));
        Handle && Each.Datatype && Each.Moves != mpi::Transfer::Flow::Send &&
        mayBeCached(Buffer))
      join(Pending{Buffer, partOf(Call.operand(*Handle)), &Call});
}

void Scanner::join(llvm::ArrayRef<Pending> Other) {
  for (const Pending &Each : Other)
    if (!llvm::is_contained(Open, Each))
      Open.push_back(Each);
}

void Scanner::branch(const ir::Node &If) {
  scan(If.operand(0));
  std::vector<Pending> Before = Open;
  scan(If.operand(1));
  std::swap(Open, Before);
  if (If.Operands.size() > 2)
    scan(If.operand(2));
  join(Before);
}

/// One iteration may read what the one before has received.
void Scanner::loop(const ir::Node &Loop) {
  auto Iterate = [&] {
    for (const ir::Node *Part : Loop.Operands)
      scan(*Part);
  };
  Iterate();
  if (!Open.empty() && !IsRepeating) {
    llvm::SaveAndRestore Once(IsRepeating, true);
    Iterate();
  }
}

void Scanner::scan(const ir::Node &Next) {
  if (Next.is(NodeKind::If) || Next.is(NodeKind::Loop)) {
    Next.is(NodeKind::If) ? branch(Next) : loop(Next);
    return;
  }
  for (const ir::Node *Operand : Next.Operands)
    scan(*Operand);
  if (Next.is(NodeKind::Load) || Next.is(NodeKind::Update) ||
      Next.is(Builtin::Read) || Next.is(Builtin::Sum)) {
    read(Next.operand(0), Next);
  } else if (const ir::Variable *Assigned = variableWrittenBy(Next)) {
    // The received data is overwritten, so no later read can miss it.
    std::erase_if(Open, [&](const Pending &Each) {
      return Each.Completion && Each.Buffer.Var == Assigned;
    });
  } else if (Next.is(Builtin::Copy)) {
    read(Next.operand(1), Next);
  } else if (Next.is(NodeKind::Call) || Next.is(NodeKind::MpiCall)) {
    if (Next.Callee && Next.Callee->ReachesMpi)
      complete(Next);
    // The compiler knows that a call may change what it is given.
    for (const ir::Node *Operand : Next.Operands)
      std::erase_if(Open, [&](const Pending &Each) {
        return Each.Completion && Operand->Ty->is(ir::TypeKind::Pointer) &&
               partOf(*Operand).Var == Each.Buffer.Var;
      });
    if (Next.is(NodeKind::MpiCall))
      callMpi(Next);
  } else if (Next.is(NodeKind::Goto)) {
    llvm::append_range(Jumped[Next.label()], std::exchange(Open, {}));
  } else if (Next.is(NodeKind::Label)) {
    join(Jumped[Next.label()]);
  } else if (Next.is(NodeKind::Return) || Next.is(Builtin::Abort) ||
             Next.is(Builtin::Exit)) {
    Open.clear();
  }
}

std::vector<LateRead> findLateReads(const ir::Function &In) {
  Scanner Text;
  Text.scan(*In.Body);
  return std::move(Text.Found);
}

} // namespace mpitidy::analysis
