#include "lib/frontend/python/names/Communicators.h"

#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/tables/Methods.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

/// An object on which one of these is called is taken for a communicator.
static constexpr StringRef CommunicatorMethods[] = {
    "Get_rank", "Allreduce", "Bcast",     "Isend",     "Sendrecv",  "Gatherv",
    "Scatterv", "Alltoall",  "Alltoallv", "Allgather", "Allgatherv"};

static bool endsInComm(StringRef Name) {
  return Name.ends_with_insensitive("comm") ||
         Name.ends_with_insensitive("communicator") ||
         Name.ends_with_insensitive("comm_world");
}

/// `comm`, `row_comm` and `rowComm`, but not `telecomm`.
static bool hasWordComm(StringRef Name) {
  return Name.contains_insensitive("mpi") || Name.starts_with("comm") ||
         Name.contains("_comm") || Name.contains("Comm") ||
         Name.contains("COMM");
}

static bool namesCommunicatorClass(const Tree &Part) {
  return kindOfClass(lastName(Part)) == mpi::HandleKind::Comm;
}

static bool hasMethod(const Tree &Class, StringRef Name) {
  return llvm::any_of(Class[2].Children, [&](const Tree &Each) {
    return Each.is(Form::Function, Name);
  });
}

Communicators::Communicators(const Tree &Module, bool ImportsMpi4py)
    : ImportsMpi4py(ImportsMpi4py) {
  findDefinitions(Module, nullptr);
  findEvidence(Module, nullptr);
  bool Grows = !OwnClasses.empty();
  for (unsigned Round = 0;
       std::exchange(Grows, false) && Round < limits::EvidenceChain; ++Round)
    for (auto [Name, Source] : Flows)
      Grows |= follow(Name, *Source);
}

void Communicators::findDefinitions(const Tree &Part, const Tree *Class) {
  if (Part.is(Form::Class) && !hasMethod(Part, "__getattr__") &&
      llvm::none_of(Part[0].Children, [&](const Tree &Base) {
        return !OwnClasses.contains(lastName(Base)) &&
               endsInComm(lastName(Base));
      })) {
    OwnClasses.insert(Part.Text);
  } else if (Part.is(Form::Function)) {
    llvm::ArrayRef<Tree> Own = Part[0].Children;
    if (Class && !Own.empty() && !Part.isDecorated("staticmethod"))
      Own = Own.drop_front();
    Parameters[Class && Part.Text == "__init__" ? Class->Text : Part.Text]
        .push_back(Own);
    if (Class && OwnClasses.contains(Class->Text))
      OwnMethods.insert(Part.Text);
  }
  if (Part.opensScope())
    Class = Part.is(Form::Class) ? &Part : nullptr;
  for (const Tree &Child : Part.Children)
    findDefinitions(Child, Class);
}

void Communicators::noteMethod(const Tree &Attribute, const Tree *Class) {
  StringRef Name = lastName(Attribute[0]);
  if (!llvm::is_contained(CommunicatorMethods, Attribute.Text) ||
      Name.empty() || Name == "self" || Name.contains_insensitive("group"))
    return;
  // If a class has the method and also calls it, it wraps a real communicator.
  if (isOwnMethod(Attribute.Text) &&
      !(Class && hasMethod(*Class, Attribute.Text)))
    Ambiguous.insert(Name);
  else if (ImportsMpi4py || Attribute.Text == "Get_rank" || hasWordComm(Name))
    Proven.insert(Name);
}

void Communicators::noteArguments(const Tree &Call) {
  llvm::ArrayRef<Tree> Given = llvm::ArrayRef(Call.Children).drop_front();
  auto Found = Parameters.find(lastName(Call[0]));
  if (Found == Parameters.end())
    return;
  for (llvm::ArrayRef<Tree> Formals : Found->second)
    for (auto [Formal, Actual] : llvm::zip(Formals, Given))
      Flows.emplace_back(Formal.Text, &Actual);
  for (const Tree &Each : Given)
    if (Each.is(Form::Keyword))
      Flows.emplace_back(Each.Text, &Each[0]);
}

void Communicators::findEvidence(const Tree &Part, const Tree *Class) {
  if (Part.is(Form::Attribute)) {
    noteMethod(Part, Class);
  } else if (Part.is(Form::Call)) {
    noteArguments(Part);
  } else if (Part.is(Form::Assign)) {
    for (const Tree &Target : Part[0].Children)
      if (Target.is(Form::Target) || Target.is(Form::Member))
        Flows.emplace_back(Target.Text, &Part[1]);
  } else if (Part.is(Form::Parameter)) {
    const Tree &Annotation = Part[1];
    Flows.emplace_back(Part.Text, &Part[0]);
    if (Annotation.is(Form::Attribute) && lastName(Annotation[0]) == "MPI" &&
        namesCommunicatorClass(Annotation)) {
      Proven.insert(Part.Text);
      Annotated.insert(Part.Text);
    } else if (OwnClasses.contains(Annotation.Text) &&
               !Annotation.is(Form::Attribute)) {
      FromOwnClass.insert(Part.Text);
    }
  }
  for (const Tree &Child : Part.Children)
    findEvidence(Child, Part.is(Form::Class) ? &Part : Class);
}

/// Passes what is known of `Source` on to `Name`. Returns whether that is news.
bool Communicators::follow(StringRef Name, const Tree &Source) {
  if (Source.is(Form::Conditional) || Source.is(Form::Logical)) {
    bool Grows = false;
    for (const Tree &Each :
         llvm::drop_begin(Source.Children, Source.is(Form::Conditional)))
      Grows |= follow(Name, Each);
    return Grows;
  }
  StringRef From = lastName(Source);
  bool IsOwn = FromOwnClass.contains(From);
  if (Source.is(Form::Call)) {
    IsOwn = OwnClasses.contains(lastName(Source[0]));
    // Methods such as `Split` make a communicator from a communicator.
    if (!IsOwn && Source[0].is(Form::Attribute))
      From = lastName(Source[0][0]);
  }
  bool IsMpi = From.starts_with("COMM_") || FromMpi.contains(From);
  bool Grows = IsOwn && FromOwnClass.insert(Name).second;
  return (IsMpi && FromMpi.insert(Name).second) || Grows;
}

bool Communicators::contains(StringRef Name) const {
  if (Proven.contains(Name))
    return true;
  if (FromMpi.contains(Name))
    return Ambiguous.contains(Name) || endsInComm(Name);
  if (!ImportsMpi4py || !endsInComm(Name) || FromOwnClass.contains(Name))
    return false;
  // An object is often named after its class.
  std::string Joined = Name.str();
  std::erase(Joined, '_');
  return llvm::none_of(OwnClasses.keys(), [&](StringRef Class) {
    return Class.equals_insensitive(Joined);
  });
}

} // namespace mpitidy::frontend::python
