#include "checks/support/messages/TrafficWording.h"
#include "checks/support/messages/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Kind = Operation::Kind;
using Channel = Operation::Channel;

constexpr std::size_t MostRanksDrawn = 9;

std::string describeWorld(const Traffic &Exchanged) {
  return "with " + quantity(Exchanged.Processes, "process", "processes") +
         (Exchanged.DependsOnNodes ? " on " + quantity(Exchanged.Nodes, "node")
                                   : "");
}

std::string describe(const Payload &Data) {
  const Datatype &Type = *Data.Type;
  if (Data.isPickled())
    return Data.Count == 1 || !Data.Count.constant()
               ? "a pickled object"
               : quantity(Data.bytes(), "pickled byte");
  if (Type.Basic && Type.Basic->Size > 0) {
    std::string Count = Data.bytes().exactlyDividedBy(Type.Basic->Size).str();
    return Count.empty() ? Type.Basic->Name.str()
                         : Count + " " + Type.Basic->Name.str();
  }
  std::string Bytes = quantity(Data.bytes(), "byte");
  return Bytes.empty() ? "a derived datatype"
                       : Bytes + " of a derived datatype";
}

std::pair<std::string, std::string> describe(const SignatureMismatch &Differs,
                                             const Payload &Sent,
                                             const Payload &Expected) {
  if (Differs.Is == SignatureMismatch::Kind::OtherType)
    return {Differs.Sent->Name.str(), Differs.Expected->Name.str()};
  return {describe(Sent), describe(Expected)};
}

std::string describeRank(const Operation &Made, int Process) {
  const CommGroup *Group = Made.Among;
  const std::size_t Place = Group ? Group->placeOf(Process) : 0;
  if (!Group || Place == Group->Members.size() ||
      (Group->Boundary == 0 &&
       llvm::all_of(llvm::enumerate(Group->Members), [](const auto &Each) {
         return std::cmp_equal(Each.index(), Each.value());
       })))
    return formatv("rank {0}", Process);
  // Both groups of an intercommunicator have a rank 0.
  if (Group->Boundary != 0 || Made.Over == Channel::Leaders)
    return formatv("world rank {0}", Process);
  const std::optional<unsigned> Comm =
      mpi::findProcedure(Made.site().Name)->find(mpi::Role::Comm);
  const std::string Name = Comm ? nameIn(Made.site().operand(*Comm)) : "";
  return formatv("rank {0} of {1}", Place,
                 Name.empty() ? "the communicator" : "'" + Name + "'");
}

std::string describe(const Operation &Made) {
  std::string Text = Made.Called->Name;
  if (Made.is(Kind::Collective)) {
    if (!Made.Peer)
      return Text;
    const std::string Name = describeRank(Made, *Made.Peer);
    llvm::StringRef Root = Name;
    Root.consume_front("rank ");
    return Text + " with root " + Root.str();
  }
  Text += Made.is(Kind::Send) ? " to " : " from ";
  Text += Made.Peer ? describeRank(Made, *Made.Peer) : "any rank";
  return Made.Tag && Made.Called->Kind != mpi::Family::OneSided
             ? formatv("{0}, tag {1}", Text, *Made.Tag).str()
             : Text;
}

Fault &warnAt(const Place &Where, const Operation &Blamed, std::string Message,
              Reporter &Report) {
  Fault &Found = Report.warn(Where.front()->Where, std::move(Message));
  Found.BlamedCall = &Blamed.site();
  for (const ir::Node *Caller : llvm::drop_begin(Where))
    Found.note(Caller->Where, "reached from here");
  Found.BlamedPlace = Where;
  return Found.blameCaller(Where);
}

void noteCall(Fault &Found, const Place &Where, std::string Text) {
  if (!Where.empty())
    Found.note(Where.front()->Where, std::move(Text));
}

void relateToSize(Fault &Found, const Payload &A, const Payload &B) {
  auto IsComputed = [](const Payload &Of) {
    return Of.bytes().has(FromSize) || Of.bytes().has(FromRank);
  };
  Found.computedFromSize(IsComputed(A) && IsComputed(B));
}

/// The rows are headed by the world's ranks, and a communicator may have
/// others.
static std::string describeAlias(const Operation &Made) {
  std::string Own = describeRank(Made, Made.Rank);
  return Own == formatv("rank {0}", Made.Rank).str() ? "" : "as " + Own + ", ";
}

static std::string row(int Rank, const Place &Where, llvm::StringRef Text,
                       const Fault &Found, const ir::Syntax &Syntax) {
  std::string Line = Where.empty() ? ""
                                   : Syntax.line(Where.front()->Where.Begin,
                                                 Found.Where.Begin);
  return formatv("rank {0,-2} | {1,-9} | {2}", Rank, Line, Text);
}

std::vector<std::string> draw(llvm::ArrayRef<const Operation *> Calls,
                              const Fault &Found, const ir::Syntax &Syntax) {
  std::vector<const Operation *> Sorted(Calls.take_front(MostRanksDrawn).vec());
  llvm::stable_sort(Sorted, [](const Operation *A, const Operation *B) {
    return A->Rank < B->Rank;
  });
  std::vector<std::string> Lines;
  for (const Operation *Each : Sorted) {
    std::string Text = describeAlias(*Each) + describe(*Each);
    auto Add = [&](llvm::StringRef Verb, llvm::ArrayRef<Payload> Payloads) {
      if (Payloads.empty() || llvm::any_of(Payloads, [](const Payload &Data) {
            return !Data.Type;
          }))
        return;
      llvm::SmallVector<std::string> Parts;
      for (const Payload &Data : Payloads)
        Parts.push_back(describe(Data));
      Text += formatv("{0} {1}", Verb,
                      llvm::all_equal(Parts) ? Parts.front()
                                             : llvm::join(Parts, ", "));
    };
    Add(":", Each->Data);
    if (!Each->Data.Type) {
      Add("; sends", Each->Sent);
      Add("; expects", Each->Expected);
    }
    if (Each->Op)
      Text += ", " + Each->Op->Name.str();
    Lines.push_back(row(Each->Rank, Each->Where, Text, Found, Syntax));
  }
  return Lines;
}

std::vector<std::string> draw(const Deadlock &Stuck, const Fault &Found,
                              const ir::Syntax &Syntax) {
  std::vector<std::string> Lines;
  for (const BlockedRank &Each :
       llvm::ArrayRef(Stuck.Everyone).take_front(MostRanksDrawn)) {
    std::string Text = Each.Called ? Each.Called->Name : "has returned";
    if (Each.For)
      Text = describeAlias(*Each.For) + "waits for " + describe(*Each.For);
    Lines.push_back(row(Each.Rank, Each.Where, Text, Found, Syntax));
  }
  return Lines;
}

} // namespace mpitidy::checks
