#include "checks/support/messages/TrafficWording.h"
#include "checks/support/messages/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Kind = Operation::Kind;
using Channel = Operation::Channel;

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

} // namespace mpitidy::checks
