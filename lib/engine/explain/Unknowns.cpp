#include "lib/engine/explain/Unknowns.h"

#include "lib/engine/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::engine {

using ir::NodeKind;
using llvm::formatv;

/// A number that a long loop has computed may have hundreds of symbols.
constexpr std::size_t SymbolsPerLine = 64;
constexpr std::size_t SentencesPerLine = 8;

/// Whether the source names the callee, as opposed to a front end that has made
/// it up to stand for some operation.
static bool hasNamedCallee(const ir::Node &Call) {
  return Call.Callee &&
         (Call.Callee->Where || !Call.Callee->Linked.Name.empty());
}

static std::string calleeOf(const Trace &Log, const ir::Node &Call) {
  std::string Spelled = Call.NameWhere ? Log.quote(Call.NameWhere) : "";
  if (Call.Callee && Call.Callee->IsDefined)
    return "'" + Call.Callee->Name + "'";
  // The name of an operator says too little.
  if (llvm::any_of(Spelled, llvm::isAlpha))
    return Spelled;
  if (hasNamedCallee(Call))
    return "'" + Call.Callee->Name + "'";
  Spelled = Log.quote(Call.Where);
  return Spelled.empty() ? "the code there" : Spelled;
}

std::string describeObstacle(const Trace &Log, Cause Why) {
  std::string Callee = calleeOf(Log, *Why.At);
  switch (Why.Is) {
  case Cause::Kind::NoBody:
    if (Why.At->is(NodeKind::IndirectCall))
      return "the target of " + Callee + " is not known";
    return Callee + (hasNamedCallee(*Why.At) ? " has no body in the project"
                                             : " is not modelled");
  case Cause::Kind::OpaqueBody:
    return Callee + " is a template, a coroutine or has compile errors";
  case Cause::Kind::Recursion:
    return Callee + " is called recursively";
  case Cause::Kind::Depth:
    return formatv("{0} is more than {1} calls deep", Callee,
                   limits::CallDepth);
  case Cause::Kind::Cost:
    return Callee + " is too costly to follow";
  case Cause::Kind::Budget:
    return "the run is too short of steps to follow " + Callee;
  default:
    llvm_unreachable("the cause is a call that is not followed");
  }
}

/// How executing the node makes a value unknown.
static std::string describeNode(const Trace &Log, const ir::Node &At) {
  // Python's front end makes a named unknown value for a root's parameter.
  if (At.is(NodeKind::Unknown) && !At.Name.empty())
    return "it comes from the caller, as '" + At.Name + "'";
  std::string Text = Log.quote(At.Where);
  switch (At.Kind) {
  case NodeKind::If:
  case NodeKind::And:
  case NodeKind::Or:
    return "it differs between the arms of a branch that is not decided";
  case NodeKind::Label:
  case NodeKind::Goto:
  case NodeKind::Return:
  case NodeKind::Try:
    return "it differs between the paths that meet there";
  case NodeKind::Loop:
    return "it changes in a loop that is not unrolled to its end";
  case NodeKind::Call:
  case NodeKind::IndirectCall:
    return calleeOf(Log, At) +
           " does not leave one known value on all its paths";
  case NodeKind::MpiCall:
    return Log.mpiName(At.Name, At) +
           " writes it, and what it writes is not known";
  case NodeKind::Store:
  case NodeKind::Update:
    return "the store there has an unknown index or an unknown value";
  case NodeKind::Load:
    return "it is read at an unknown index, or from memory that is not "
           "followed";
  case NodeKind::Binary:
  case NodeKind::Convert:
    return "it is computed from reals, or from values that are not followed";
  default:
    return "it comes from " + (Text.empty() ? "an operation" : Text) +
           ", whose result is not followed";
  }
}

static std::string describeCause(const Trace &Log, Cause Why) {
  switch (Why.Is) {
  case Cause::Kind::Node:
    return describeNode(Log, *Why.At);
  case Cause::Kind::Alias:
    return "a store through an unknown pointer may change it";
  case Cause::Kind::SkippedLoop:
    return "it changes in a loop that only computes, which is stepped over";
  case Cause::Kind::VariableArguments:
    return calleeOf(Log, *Why.At) +
           " may write it through its variable arguments";
  default:
    return describeObstacle(Log, Why) + ", and may write or return it";
  }
}

void Unknowns::add(std::string Sentence) {
  if (Sentences.size() < SentencesPerLine &&
      !llvm::is_contained(Sentences, Sentence))
    Sentences.push_back(std::move(Sentence));
}

void Unknowns::explain(Cause Why, llvm::StringRef Subject) {
  // A symbolic run has no known rank or size, which needs no saying.
  if (Why.Is == Cause::Kind::Communicator && IsSymbolic)
    return;
  if (Why.Is == Cause::Kind::Communicator)
    add(formatv("{0} depends on a communicator whose members are not known",
                Subject));
  else if (Why.Is == Cause::Kind::Outside)
    add(formatv("{0} is unknown: it comes from outside the traced function",
                Subject));
  else if (!Why.At)
    add(formatv("{0} is unknown: its origin was not recorded", Subject));
  else if (!Why.At->Where)
    add(formatv("{0} is unknown: {1}", Subject, describeCause(Log, Why)));
  else
    add(formatv("{0} is unknown since {1}: {2}", Subject, Log.line(*Why.At),
                describeCause(Log, Why)));
}

void Unknowns::explain(const Symbol &Unknown, llvm::StringRef Subject) {
  if (Visited.size() == SymbolsPerLine || !Visited.insert(&Unknown).second)
    return;
  std::string Name = Unknown.Name.empty() ? "" : "'" + Unknown.Name + "'";
  if (Name.empty() && Unknown.ReadFrom && !Unknown.ReadFrom->Implicit)
    Name = Log.quote(Unknown.ReadFrom->Where);
  if (Name.empty())
    Name = Subject;
  if (Unknown.By != Symbol::Rule::Free) {
    explain(Unknown.Left, Name);
    explain(Unknown.Right, Name);
  } else if (Unknown.IsInput) {
    add(Name + " is input to the program");
  } else if (!Unknown.AddressOf) {
    explain(Origins.causeOf(Unknown), Name);
  }
}

void Unknowns::explain(const Integer &Number, llvm::StringRef Subject) {
  for (const Term &Each : Number.terms())
    for (const Symbol *Factor : Each.factors())
      explain(*Factor, Subject);
}

void Unknowns::explainBytes(unsigned Version, llvm::StringRef Subject) {
  explain(Origins.causeOf(Version), Subject);
}

} // namespace mpitidy::engine
