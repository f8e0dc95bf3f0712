// Turns a unit's summary into bytes and back.

#include "lib/ir/storage/Archive.h"
#include "lib/link/summary/Summary.h"

namespace mpitidy::link {
namespace {

class SummaryArchive : public ir::Archive<SummaryArchive> {
public:
  using Archive::transfer;

  explicit SummaryArchive(llvm::raw_ostream &Out) : Archive(Out) {}
  explicit SummaryArchive(llvm::StringRef Bytes) : Archive(Bytes) {}

  // Structured bindings name every member, so a new one cannot be forgotten.

  void transfer(Slot &Each) {
    auto &[Holder, Part] = Each;
    (*this)(Holder, Part);
  }

  void transfer(Term &Each) {
    auto &[Is, Left, Right, Number, Key, Lies, Op, Length] = Each;
    (*this)(Is, Left, Right, Number, Key, Lies, Op, Length);
  }

  void transfer(Argument &Each) {
    auto &[Value, Target] = Each;
    (*this)(Value, Target);
  }

  void transfer(CallSummary &Each) {
    auto &[Callee, Is, Arguments, Guard, IsConditional, IsCertain, IsImplicit,
           MayJoinMessages] = Each;
    (*this)(Callee, Is, Arguments, Guard, IsConditional, IsCertain, IsImplicit,
            MayJoinMessages);
  }

  void transfer(Assignment &Each) {
    auto &[To, Address, Value, Width, IsConditional] = Each;
    (*this)(To, Address, Value, Width, IsConditional);
  }

  void transfer(Output &Each) {
    auto &[Through, Value] = Each;
    (*this)(Through, Value);
  }

  void transfer(Operation &Each) {
    auto &[Collective, Guard, Sends, Tag] = Each;
    (*this)(Collective.Procedure, Collective.Op, Collective.Datatype, Guard,
            Sends, Tag);
  }

  void transfer(FunctionSummary &Each) {
    auto &[Symbol, Origin, Text, Implements, IsEntry, IsStartup, IsImported,
           IsChecked, NeverReturns, MayAllocate, IsThin, Forwards, Traits,
           Nodes, Cost, Parameters, Writes, Calls, Assignments, Outputs,
           Operations, Pooled, Agreed] = Each;
    (*this)(Symbol, Origin, Text, Implements, IsEntry, IsStartup, IsImported,
            IsChecked, NeverReturns, MayAllocate, IsThin, Forwards.Is,
            Forwards.Procedure, Forwards.Arguments, Traits, Nodes, Cost,
            Parameters, Writes, Calls, Assignments, Outputs, Operations, Pooled,
            Agreed);
  }

  void transfer(GlobalSummary &Each) {
    auto &[Symbol, FirstValue] = Each;
    (*this)(Symbol, FirstValue);
  }

  void transfer(Exposure &Each) {
    auto &[Holder, As] = Each;
    (*this)(Holder, As);
  }

  void transfer(HandleUse &Each) {
    auto &[Holder, Is, Begin, End, To] = Each;
    (*this)(Holder, Is, Begin, End, To);
  }
  void transfer(UnitSummary &Unit) {
    auto &[WrittenIn, Table, Targets, Functions, Globals, Exposed, Handles,
           Overriders, InTables, Constants, Traits, IsChecked] = Unit;
    (*this)(WrittenIn, Table.All, Targets, Functions, Globals, Exposed, Handles,
            Overriders, InTables, Constants, Traits, IsChecked);
  }
};

} // namespace

std::string encode(const UnitSummary &Summary) {
  return ir::toBytes<SummaryArchive>(Summary);
}

UnitSummary decodeSummary(llvm::StringRef Bytes) {
  UnitSummary Summary;
  Summary.Table.All.clear();
  Summary.Targets.clear();
  SummaryArchive Reader(Bytes);
  Reader(Summary);
  [[maybe_unused]] const bool IsWhole = Reader.finish();
  assert(IsWhole && "the bytes are what `encode` gave");
  return Summary;
}

} // namespace mpitidy::link
