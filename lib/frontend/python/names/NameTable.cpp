#include "lib/frontend/python/names/NameTable.h"

#include "lib/frontend/python/tables/Methods.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

bool expectsException(const Tree &Call) {
  return Call.is(Form::Call) && (lastName(Call[0]) == "raises" ||
                                 lastName(Call[0]) == "assert_raises" ||
                                 lastName(Call[0]).starts_with("assertRaises"));
}

bool mayCommunicate(const Tree &Part) {
  return contains(Part, [](const Tree &Each) {
    return Each.is(Form::Call) && Each[0].is(Form::Attribute) &&
           isMethodName(Each[0].Text) && Each[0].Text != "Abort" &&
           !Each[0].Text.starts_with("Get_");
  });
}

StringRef pathOf(const Tree &Import) {
  return Import.Children.size() > 1 ? Import[1].Text : Import.Text;
}

bool isFallback(const Tree &Try, const Tree &Handler) {
  const StringRef Caught = lastName(Handler[0]);
  if (Caught == "ImportError" || Caught == "ModuleNotFoundError")
    return true;
  // Loading mpi4py fails in other ways too, where MPI is missing.
  auto ImportsMpi = [](const Tree &Each) {
    return Each.is(Form::Import) && Each.Text.ends_with(".MPI");
  };
  return contains(Try[0], ImportsMpi) && !mayCommunicate(Try[0]) &&
         llvm::all_of(Try[0].Children, [](const Tree &Each) {
           return Each.is(Form::Group) || Each.is(Form::Assign);
         });
}

NameTable::NameTable(const Tree &Module, bool ReachesMpi4py, NameCache &Known)
    : Module(Module), Guesses(Module, ReachesMpi4py), Known(Known) {
  std::vector<const Tree *> Within;
  scan(Module, Within);
  qualify(Module, "");
  Sequences.erase("");
  MayRebindGlobals =
      mentions("globals") || mentions("exec") ||
      llvm::any_of(Wildcards, [](StringRef Each) {
        return !Each.starts_with("mpi4py") && !isHarmlessModule(Each);
      });
  walk(Module, [&](const Tree &Each) {
    if (Each.is(Form::Call) && Each[0].is(Form::Name))
      CalledByScript.insert(Each[0].Text);
    return !Each.opensScope() && !Each.is(Form::For) && !Each.is(Form::While) &&
           !Each.is(Form::Comprehension);
  });
}

void NameTable::qualify(const Tree &Part, const std::string &Prefix) {
  std::string Inner = Prefix;
  if (Part.opensScope()) {
    Inner += Part.is(Form::Lambda) ? "<lambda>" : Part.Text;
    if (unsigned Count = ++Namesakes[Inner]; Count > 1)
      Inner += "@" + std::to_string(Count);
    QualifiedNames[&Part] = Inner;
    Inner += Part.is(Form::Class) ? "." : ".<locals>.";
  }
  for (const Tree &Child : Part.Children)
    qualify(Child, Inner);
}

bool NameTable::isImportable(const Tree &Function) const {
  StringRef Name = qualifiedName(Function);
  return Name.find_first_of("<@") == StringRef::npos &&
         Namesakes.lookup(Name) == 1;
}

bool NameTable::mayBeCalled(const Tree &Function) const {
  bool IsDecorated = !Function[1].Children.empty();
  return mentions(Function.Text) || Function.Text.starts_with("__") ||
         Function.is(Form::Lambda) || IsDecorated;
}

void NameTable::scanNumbers(const Tree &Part) {
  static constexpr StringRef Sized[] = {"zeros", "ones", "empty", "full",
                                        "arange"};
  if (Part.is(Form::Binary)) {
    for (const Tree &Each : Part.Children)
      Computed.insert(lastName(Each));
  } else if (Part.is(Form::Call) && Part.Children.size() > 1 &&
             llvm::is_contained(Sized, lastName(Part[0]))) {
    Computed.insert(lastName(Part[1]));
  } else if (Part.is(Form::Logical)) {
    for (const Tree &Each : Part.Children)
      Tested.insert(lastName(Each));
  } else if (Part.is(Form::If) || Part.is(Form::Conditional) ||
             Part.is(Form::Unary, "Not") ||
             (Part.is(Form::Compare) && Part[1][0].is(Form::None))) {
    Tested.insert(lastName(Part[0]));
  }
}

bool NameTable::isNumber(const Tree &Expression) const {
  StringRef Name = lastName(Expression);
  return Expression.is(Form::Binary) ||
         (!Name.empty() && !Expression.is(Form::Subscript) &&
          Computed.contains(Name) && !Tested.contains(Name));
}

void NameTable::scanFailures(const Tree &Part) {
  bool Encloses = Part.is(Form::With) &&
                  llvm::any_of(Part[0].Children, [](const Tree &Item) {
                    return expectsException(Item[0]);
                  });
  if (!Encloses && !expectsException(Part))
    return;
  walk(Part, [&](const Tree &Each) {
    if (Each.is(Form::Lambda))
      FailingLambdas.insert(&Each);
    else if (Each.is(Form::Name))
      FailingNames.insert(Each.Text);
    return true;
  });
}

void NameTable::scan(const Tree &Part, std::vector<const Tree *> &Within) {
  scanNumbers(Part);
  scanFailures(Part);
  switch (Part.Is) {
  case Form::Attribute:
    if (Part[0].is(Form::Name))
      HasMethodsCalled.insert(Part[0].Text);
    [[fallthrough]];
  case Form::Name:
  case Form::Keyword:
    ++Mentions[Part.Text];
    break;
  case Form::Member:
    ++AttributeStores[Part.Text];
    if (!Part[0].is(Form::Name, "self"))
      ++ForeignStores[Part.Text];
    break;
  case Form::Try:
    for (const Tree &Handler : Part[1].Children)
      if (Within.empty() && isFallback(Part, Handler))
        walk(Handler, [&](const Tree &Each) {
          Fallbacks.insert(&Each);
          return !Each.opensScope();
        });
    break;
  case Form::Subscript:
  case Form::Starred:
    Sequences.insert(lastName(Part[0]));
    break;
  case Form::Assign:
    if (Part[0][0].is(Form::Tuple))
      Sequences.insert(lastName(Part[1]));
    if (Part[0][0].is(Form::Target) && Part[1].is(Form::Lambda))
      LambdaNames[&Part[1]] = Part[0][0].Text;
    break;
  case Form::Global:
  case Form::Nonlocal:
    Shared.insert(Part.Text);
    break;
  case Form::Import:
    Imports.push_back(&Part);
    if (!Part[0])
      Wildcards.push_back(Part.Text == "pylab" ? StringRef("numpy")
                                               : Part.Text);
    if (Part[0] && Part.Text == "mpi4py.MPI" && Within.empty())
      MpiName = Part[0].Text;
    else if (!Part[0] && Part.Text == "mpi4py" && MpiName.empty())
      MpiName = "MPI";
    break;
  case Form::Function:
    Definitions.push_back({&Part, Within, Part.Text});
    break;
  case Form::Lambda:
    Definitions.push_back({&Part, Within, LambdaNames[&Part]});
    break;
  case Form::Class:
    for (const Tree &Member : Part[2].Children)
      Classes[&Member] = &Part;
    break;
  default:
    break;
  }
  bool HasVariables = Part.is(Form::Function) || Part.is(Form::Lambda) ||
                      Part.is(Form::Comprehension) || Part.is(Form::Generator);
  if (HasVariables)
    Within.push_back(&Part);
  for (const Tree &Child : Part.Children)
    scan(Child, Within);
  if (HasVariables)
    Within.pop_back();
}

static void collect(const Tree &Part, const Tree &Statement, Names &Into) {
  if (Part.is(Form::Target) || Part.is(Form::Function) || Part.is(Form::Class))
    Into.Bound[Part.Text].push_back(Part.opensScope() ? &Part : &Statement);
  else if (Part.is(Form::Parameter))
    Into.Bound[StringRef(Part.Text).ltrim('*')].push_back(&Part);
  else if (Part.is(Form::Global))
    Into.Globals.insert(Part.Text);
  else if (Part.is(Form::Nonlocal))
    Into.Nonlocals.insert(Part.Text);
  Into.Yields |= Part.is(Form::Yield);
  if (Part.opensScope())
    return;
  bool Binds =
      Part.is(Form::Assign) || Part.is(Form::Import) || Part.is(Form::Walrus);
  bool HasOwnTargets = Part.is(Form::Comprehension) || Part.is(Form::Generator);
  for (const Tree &Child : Part.Children) {
    if (HasOwnTargets && Child.is(Form::Clause)) {
      collect(Child[1], Statement, Into);
      collect(Child[2], Statement, Into);
    } else {
      collect(Child, Binds ? Part : Statement, Into);
    }
  }
}

const Names &NameTable::namesOf(const Tree &Part) {
  auto [Entry, IsNew] = Known.try_emplace(&Part);
  Names &Found = Entry->second;
  if (!IsNew)
    return Found;
  bool IsComprehension =
      Part.is(Form::Comprehension) || Part.is(Form::Generator);
  for (const Tree &Child : Part.Children)
    if (!IsComprehension || Child.is(Form::Clause))
      collect(IsComprehension ? Child[0] : Child, Part, Found);
  walk(Part, [&](const Tree &Each) {
    ++Found.Size;
    if (Each.is(Form::Name))
      ++Found.Read[Each.Text];
    else if (Each.is(Form::Update) && Each[0].is(Form::Target))
      ++Found.Read[Each[0].Text];
    else if (Each.is(Form::Attribute) && !Found.NamesMpiMethod)
      Found.NamesMpiMethod = isMethodName(Each.Text);
    else if (Each.is(Form::Import))
      Found.Imports.push_back(&Each);
    if (Each.is(Form::Attribute) || Each.is(Form::Member))
      Found.Attributes.insert(Each.Text);
    return true;
  });
  return Found;
}

llvm::ArrayRef<const Tree *> NameTable::bindingsOf(StringRef Name) {
  const auto &Bound = namesOf(Module).Bound;
  const auto Found = Bound.find(Name);
  if (Found == Bound.end())
    return {};
  return Found->second;
}

const Tree *NameTable::onlyBinding(StringRef Name) {
  llvm::SmallVector<const Tree *> All(bindingsOf(Name));
  if (All.size() > 1)
    llvm::erase_if(All,
                   [&](const Tree *Each) { return Fallbacks.contains(Each); });
  return All.size() == 1 && !Shared.contains(Name) ? All.front() : nullptr;
}

bool NameTable::isBoundOnce(const Tree &Scope, StringRef Name) {
  const Names &Own = namesOf(Scope);
  return Own.owns(Name) && Own.Bound.at(Name).size() == 1 &&
         !Shared.contains(Name);
}

const std::vector<const Tree *> &
NameTable::functionsThatRebind(const Tree &Part) {
  auto [Entry, IsNew] = Rebinding.try_emplace(&Part);
  if (IsNew && !Shared.empty())
    walk(Part, [&](const Tree &Each) {
      if (Each.is(Form::Function) &&
          !(namesOf(Each).Globals.empty() && namesOf(Each).Nonlocals.empty()))
        Entry->second.push_back(&Each);
      return true;
    });
  return Entry->second;
}

const Tree *NameTable::onlyValueOf(StringRef Attribute, const Tree &Method) {
  auto Class = Classes.find(&Method);
  if (Class == Classes.end() || AttributeStores.lookup(Attribute) != 1 ||
      mentions("setattr") || mentions("__dict__"))
    return nullptr;
  for (const Tree &Member : (*Class->second)[2].Children)
    if (Member.is(Form::Function, "__init__"))
      for (const Tree &Each : Member[2].Children)
        if (Each.is(Form::Assign) && Each[0][0].is(Form::Member, Attribute) &&
            Each[0][0][0].is(Form::Name, "self"))
          return &Each[1];
  return nullptr;
}

bool NameTable::isLocalAnywhere(StringRef Name) {
  return llvm::any_of(Definitions, [&](const Definition &Each) {
    return namesOf(*Each.Function).owns(Name);
  });
}

bool NameTable::runsOnce(const Tree &Function) const {
  return Function.Text == "main" || (Mentions.lookup(Function.Text) == 1 &&
                                     CalledByScript.contains(Function.Text));
}

std::vector<NameTable::Definition>
NameTable::definitionsWithMpi(std::set<StringRef> Callable) {
  std::set<const Tree *> Reaching;
  for (bool Grows = true; std::exchange(Grows, false);) {
    for (const Definition &Each : Definitions) {
      const Names &Own = namesOf(*Each.Function);
      if (Reaching.contains(Each.Function) ||
          (!Own.NamesMpiMethod && llvm::none_of(Own.Read, [&](auto &Name) {
            return Callable.contains(Name.first);
          })))
        continue;
      Reaching.insert(Each.Function);
      Callable.insert(Each.Name);
      Grows = true;
    }
  }
  std::vector<Definition> Found = Definitions;
  std::erase_if(Found, [&](const Definition &Each) {
    return !Reaching.contains(Each.Function) ||
           (Each.Function->is(Form::Lambda) &&
            (FailingLambdas.contains(Each.Function) ||
             FailingNames.contains(Each.Name)));
  });
  return Found;
}

static bool isModuleName(const Tree &Part) {
  return Part.is(Form::Name, "__name__");
}

/// `__name__ == "__main__"`, either way round.
static bool isMainTest(const Tree &Test) {
  return Test.is(Form::Compare) && Test[1].is(Form::Link, "Eq") &&
         contains(Test, isModuleName) &&
         (Test[0].is(Form::Text, "__main__") ||
          Test[1][0].is(Form::Text, "__main__"));
}

bool NameTable::hasCodeForImport() const {
  bool Found = false;
  walk(Module, [&](const Tree &Each) {
    if (Each.is(Form::If) && isMainTest(Each[0])) {
      bool SkipsTheRest =
          &Each != &Module.Children.back() &&
          contains(Each[1], [](const Tree &Part) {
            return Part.is(Form::Raise) || lastName(Part) == "exit";
          });
      Found |= SkipsTheRest || !Each[2].Children.empty();
      return false;
    }
    Found |= (Each.is(Form::Compare) && contains(Each, isModuleName)) ||
             (Each.is(Form::Assign) && isModuleName(Each[1]));
    return !Each.opensScope();
  });
  return Found;
}

} // namespace mpitidy::frontend::python
