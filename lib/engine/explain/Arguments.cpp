#include "lib/engine/explain/Arguments.h"

#include "lib/engine/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::engine {

using llvm::formatv;
using mpi::HandleKind;
using mpi::Passing;

constexpr std::int64_t EntriesShown = 8;

namespace {

class ArgumentPrinter {
public:
  ArgumentPrinter(const MpiCall &Call, const Memory &Heap, const Trace &Log,
                  Unknowns &Why)
      : Call(Call), Heap(Heap), Log(Log), Why(Why) {}

  /// Empty for an argument that tells the reader nothing.
  std::string describe(const Argument &Given) {
    const mpi::Parameter &Formal = *Given.Formal;
    std::string Name = subject(Given);
    if (Formal.Is == mpi::Role::Buffer)
      return Given.Matters == Significance::None ? "ignored"
                                                 : buffer(Given, Name);
    if (Formal.Passed == Passing::Text || Formal.Passed == Passing::Untyped)
      return "";
    if (Formal.Use == mpi::Access::Out)
      return Formal.Handle == HandleKind::None ? "" : Name;
    if (Formal.Handle == HandleKind::None && Formal.Passed != Passing::Value &&
        Formal.Entries != mpi::Entry::Int && Formal.Entries != mpi::Entry::Wide)
      return "";
    if (Given.Matters == Significance::None)
      return "ignored";
    if (Formal.Passed == Passing::Value || !Given.Holds.Target)
      return scalar(Given.Holds, Formal.Handle, Name);
    return Formal.Passed == Passing::Array ? array(Given, Name)
                                           : entry(Given, 0, Name);
  }

private:
  /// What the source calls the argument.
  [[nodiscard]] std::string subject(const Argument &Given) const {
    std::string Name = nameIn(*Given.Source);
    std::string Text = Given.Source->Implicit && !Name.empty()
                           ? ""
                           : Log.quote(Given.Source->Where);
    bool IsValue = Given.Formal->Passed == Passing::Value;
    if (!Name.empty() && (!IsValue || Text.empty()))
      return "'" + Name + "'";
    return Text.empty() || Given.Source->Where == Call.Site.Where
               ? Given.Formal->Name.str()
               : Text;
  }

  std::string number(const Integer &Number, llvm::StringRef Name) {
    Why.explain(Number, Name);
    std::string Text = Number.str();
    return Text.empty() ? "unknown" : Text;
  }

  std::string scalar(const Value &Held, HandleKind Kind, llvm::StringRef Name) {
    if (const mpi::Constant *Named =
            Kind == HandleKind::None ? Held.Named : Call.predefined(Held))
      return Log.mpiName(Named->Name, Call.Site);
    if (Held.is(Value::Kind::Uninitialized))
      return "uninitialized";
    if (Held.isNull())
      return "null";
    const Resource *Behind =
        Kind == HandleKind::None ? nullptr : Call.resource(Held);
    return Behind && Behind->MadeBy ? handle(*Behind)
                                    : number(Held.number(), Name);
  }

  [[nodiscard]] std::string handle(const Resource &Behind) const {
    std::string Text = Behind.Name.empty() ? "" : "'" + Behind.Name + "' ";
    Text += formatv("({0}, from {1}", nameOf(Call.status(Behind).Is),
                    Log.line(Behind.site()));
    if (Behind.Kind == HandleKind::Datatype) {
      std::string Bytes = Behind.Type ? Behind.Type->Size.str() : "";
      Text += Bytes.empty() ? ", size unknown" : ", " + Bytes + " bytes";
    }
    if (const Communicator *Comm = Behind.Comm)
      Text += Comm->Size.constant() && Comm->Rank.constant()
                  ? ", rank " + Comm->Rank.str() + " of " + Comm->Size.str()
                  : ", members unknown";
    return Text + ")";
  }

  /// The contents that a load would find, if they exist already.
  [[nodiscard]] const Contents *contentsOf(const Object &Target) const {
    if (const Contents *Held = Heap.peek(Target))
      return Held;
    return Target.IsConstant || Heap.Now.Epoch == 0 ? Target.Initial.get()
                                                    : nullptr;
  }

  std::string entry(const Argument &Array, std::int64_t Index,
                    llvm::StringRef Name) {
    const Object &Target = *Array.Holds.Target;
    const ir::Type *Entry = Array.entryType();
    const Contents *Held = contentsOf(Target);
    std::int64_t Start = Array.Holds.Number.constant().value_or(-1);
    if (!Held) {
      Why.explain(Heap.causeOfUntouched(Target, Heap.Now.Epoch), Name);
      return "unknown";
    }
    if (!Entry || Start < 0 || Start > limits::Offset) {
      Why.explain(Array.Holds.Number, "the index into " + Name.str());
      return "unknown";
    }
    Start += Index * Entry->Size;
    if (Held->Bytes.constant() && Start >= Held->Bytes.constant())
      return "past the end";
    Cell Piece = Held->pieceAt(Start, Start + Entry->Size);
    if (!Piece.isUnknown())
      return scalar(Piece.Holds, Array.Formal->Handle, Name);
    if (Piece.Version)
      Why.explainBytes(Piece.Version, Name);
    return "unknown";
  }

  std::string array(const Argument &Array, llvm::StringRef Name) {
    // A length that is passed by reference would have to be loaded.
    const mpi::Length &Needs = Array.Formal->Needs;
    bool IsBehindPointer =
        Needs.By == mpi::Length::Rule::Argument &&
        Call.arguments()[Needs.Index].Formal->Passed != Passing::Value;
    std::optional<std::int64_t> Length =
        IsBehindPointer ? std::nullopt : Call.entriesNeeded(Array).constant();
    std::vector<std::string> Entries;
    for (std::int64_t Index = 0;
         Index < std::min(Length.value_or(1), EntriesShown); ++Index)
      Entries.push_back(entry(Array, Index, Name));
    if (Length.value_or(Interval::Infinity) > EntriesShown)
      Entries.emplace_back("...");
    return formatv("{0} {{{1}}", Name, llvm::join(Entries, ", "));
  }

  std::string size(const Region &Memory, llvm::StringRef Name) {
    const ir::Type *Element = Memory.Element;
    if (Memory.Bytes.isLost()) {
      if (Memory.Target->is(Object::Kind::Foreign))
        Why.explain(Integer(*Memory.Target->Address),
                    "the object behind " + Name.str());
      else
        Why.add(formatv("the size of {0} is unknown: it differs between paths, "
                        "or is not declared or computed in view",
                        Name));
      return Element ? Element->Name + ", size unknown"
                     : "type and size unknown";
    }
    Why.explain(Memory.Bytes, "the size of " + Name.str());
    std::string Count =
        Element ? Memory.Bytes.exactlyDividedBy(Element->Size).str() : "";
    if (!Count.empty())
      return Element->Name + "[" + Count + "]";
    std::string Bytes = Memory.Bytes.str();
    return (Element ? Element->Name : "type unknown") + ", " +
           (Bytes.empty() ? "size unknown" : Bytes + " bytes");
  }

  std::string buffer(const Argument &Given, llvm::StringRef Name) {
    const Footprint *Used =
        llvm::find_if(Call.footprints(), [&](const Footprint &Each) {
          return Each.Buffer == &Given;
        });
    if (Used == Call.footprints().end())
      return Name.str();
    const Region &Memory = Used->Memory;
    if (Used->Type && Used->Type->Predefined == &mpi::pickleDatatype())
      return "an object";
    if (!Memory.Target)
      return scalar(Given.Holds, HandleKind::None, Name);
    std::string Text = size(Memory, Name);
    if (Memory.Offset != 0)
      Text += ", from byte " +
              number(Memory.Offset, "the index into " + Name.str());
    if (Given.Matters != Significance::Sure)
      Text += ", perhaps ignored";
    return Name == Given.Formal->Name ? Text : formatv("{0} ({1})", Name, Text);
  }

  const MpiCall &Call;
  const Memory &Heap;
  const Trace &Log;
  Unknowns &Why;
};

} // namespace

std::string describeArguments(const MpiCall &Call, const Memory &Heap,
                              const Trace &Log, Unknowns &Why) {
  // The arguments of MPI_Init are the command line.
  if (Call.Called.Does == mpi::Effect::Init)
    return "";
  ArgumentPrinter Printer(Call, Heap, Log, Why);
  std::vector<std::string> Parts;
  for (const Argument &Each : Call.arguments())
    if (std::string Text = Printer.describe(Each); !Text.empty())
      Parts.push_back(Each.Formal->Name.str() + ": " + Text);
  return llvm::join(Parts, ", ");
}

} // namespace mpitidy::engine
