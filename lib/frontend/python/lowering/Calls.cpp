#include "lib/frontend/python/lowering/Calls.h"

#include "lib/frontend/python/lowering/Definitions.h"
#include "lib/frontend/python/lowering/Expressions.h"
#include "lib/frontend/python/tables/Methods.h"
#include "lib/frontend/python/values/Joins.h"

namespace mpitidy::frontend::python {

/// A generator that is given to a callee which may take all of its items, or
/// only some.
static Value consumeLazily(Lowering &L, const Tree &Generator) {
  L.Outside.escapeNames(Generator, L.Env.Scope);
  L.Outside.callUnseen({});
  branch(
      L.Env, L.Emit.unknown(),
      [&] {
        L.Outside.escape(L.Loops.lowerComprehension(Generator));
        return Value::of(Kind::None);
      },
      [] { return Value::of(Kind::None); });
  return L.Outside.callUnseen({});
}

/// Whether the keys among the contents of a dictionary are all known texts.
static bool hasKeywords(const Value &Held) {
  return Held.is(Kind::Tuple) &&
         llvm::all_of(llvm::enumerate(Held.Items), [](const auto &Each) {
           return Each.index() % 2 == 1 ||
                  (Each.value().is(Kind::Text) && Each.value().Name);
         });
}

static Arguments evaluateArguments(Lowering &L, const Tree &Call) {
  static constexpr StringRef Consumers[] = {"sum", "list", "tuple", "max",
                                            "min", "join", "sorted"};
  Arguments Given;
  for (const Tree &Each : llvm::drop_begin(Call.Children)) {
    if (Each.is(Form::Keyword)) {
      Given.Named.emplace_back(Each.Text, evaluate(L, Each[0]));
    } else if (Each.is(Form::Starred)) {
      Value Several = evaluate(L, Each[0]);
      if (Value Held = L.Env.contentsOf(Several);
          Held.is(Kind::Tuple) && !Several.is(Kind::Dictionary)) {
        llvm::append_range(Given.Positional, Held.Items);
      } else if (Each.Text == "**" && hasKeywords(Held)) {
        for (std::size_t Key = 0; Key < Held.Items.size(); Key += 2)
          Given.Named.emplace_back(*Held.Items[Key].Name, Held.Items[Key + 1]);
      } else {
        Given.Positional.push_back(Several);
        Given.IsComplete = false;
      }
    } else if (Each.is(Form::Generator) &&
               (llvm::is_contained(Consumers, lastName(Call[0])) ||
                // Others may stop early, which matters only if the generator
                // communicates.
                !L.File.Text.namesOf(Each).NamesMpiMethod)) {
      Given.Positional.push_back(L.Loops.lowerComprehension(Each));
    } else if (Each.is(Form::Generator) && !expectsException(Call)) {
      Given.Positional.push_back(consumeLazily(L, Each));
    } else {
      Given.Positional.push_back(evaluate(L, Each));
    }
  }
  return Given;
}

/// For a call of `send` after `send = comm.Send`, returns `comm.Send` if that
/// means the same here; otherwise null.
static const Tree *methodKeptIn(Environment &Env, const Tree &Callee) {
  unsigned Home = Env.scopeOf(Callee.Text, Env.Scope);
  if (!Callee.is(Form::Name) || !Env.isBoundOnce(Home, Callee.Text))
    return nullptr;
  const Tree &Binding = *Env.File.Text.namesOf(*Env.object(Home).Scope)
                             .Bound.at(Callee.Text)
                             .front();
  if (!Binding.is(Form::Assign) || !Binding[0][0].is(Form::Target) ||
      !Binding[1].is(Form::Attribute) || !isMethodName(Binding[1].Text))
    return nullptr;
  bool MayDiffer = contains(Binding[1][0], [&](const Tree &Each) {
    if (Each.is(Form::Attribute))
      return Env.text().AttributeStores.lookup(Each.Text) > 1;
    unsigned Own = Env.scopeOf(Each.Text, Home);
    return !Each.is(Form::Name) || Own != Env.scopeOf(Each.Text, Env.Scope) ||
           !Env.isBoundOnce(Own, Each.Text);
  });
  return MayDiffer ? nullptr : &Binding[1];
}

static Value callValue(Lowering &L, const Value &Callee,
                       const Arguments &Given) {
  if (Callee.is(Kind::Library))
    return L.Library.callFunction(L, *Callee.Name, Given);
  if (Callee.is(Kind::Function))
    return L.Calls.call(Callee, Given);
  if (!Callee.is(Kind::Class))
    return callSpecial(L, Callee, "__call__", Given);
  Value Made{.Is = Kind::Instance,
             .Object = L.Env.create({.Class = L.Env.keep(Callee)})};
  if (Maybe Initializer = findInClass(L, Callee, "__init__", Made))
    callValue(L, *Initializer, Given);
  return Made;
}

static Value callMethod(Lowering &L, const Value &Owner, StringRef Name,
                        const Arguments &Given) {
  if (Maybe Result = L.Library.callMethod(L, Owner, Name, Given))
    return *Result;
  if (Owner.is(Kind::Library) || Owner.is(Kind::Instance) ||
      Owner.is(Kind::Class) || Owner.is(Kind::Module))
    return callValue(L, getAttribute(L, Owner, Name), Given);
  if (const Value *Stored =
          Owner.Object ? L.Env.find({Owner.Object, Name}) : nullptr)
    return callValue(L, *Stored, Given);
  if (Name == "parse_args" && Given.are(0))
    return {
        .IsPlain = true, .IsOptions = true, .Number = L.Emit.pure("options")};
  std::vector<Value> All = Given.all();
  All.push_back(Owner);
  // Data may have come from anywhere, and be a request or a communicator.
  if (!Owner.isData() || isMethodName(Name) || llvm::isUpper(Name.front()) ||
      llvm::any_of(All,
                   [](const Value &Each) { return Each.is(Kind::Handle); }))
    return L.Outside.callUnseen(All);
  // This is how a parser of options ends the program.
  if (Name == "error" || Name == "exit")
    return L.Outside.callUnseen(All);
  return L.Outside.callHarmless(All, Name == "write" || Name == "format");
}

Value callSpecial(Lowering &L, const Value &Owner, StringRef Name,
                  const Arguments &Given) {
  if (Owner.is(Kind::Instance))
    if (Maybe Method =
            findInClass(L, *L.Env.object(Owner.Object).Class, Name, Owner);
        Method && Method->is(Kind::Function))
      return L.Calls.call(*Method, Given);
  std::vector<Value> All = Given.all();
  for (const Value &Each : All)
    if (Each.is(Kind::Instance))
      L.Outside.forgetData(Each.Object);
  All.push_back(Owner);
  return L.Outside.callUnseen(All);
}

Value evaluateCall(Lowering &L, const Tree &Call) {
  const Tree &Callee = Call[0];
  if (const Tree *Method = methodKeptIn(L.Env, Callee)) {
    Value Owner = evaluate(L, (*Method)[0]);
    return callMethod(L, Owner, Method->Text, evaluateArguments(L, Call));
  }
  if (Callee.is(Form::Name, "globals") || Callee.is(Form::Name, "exec"))
    L.Outside.forgetData(L.Env.module());
  if (!Callee.is(Form::Attribute)) {
    Value Function = evaluate(L, Callee);
    return callValue(L, Function, evaluateArguments(L, Call));
  }
  if (Callee[0].is(Form::Call) && Callee[0][0].is(Form::Name, "super")) {
    const Value *Method = L.Active.Function;
    Maybe Found;
    if (Method && Method->Items.size() == 2 && Callee[0].Children.size() != 2 &&
        Method->Items[0].is(Kind::Instance)) {
      const Value &Class = Method->Items[1];
      if (Class.Items.empty() && Callee.Text == "__init__")
        return Value::of(Kind::None);
      if (!Class.Items.empty())
        Found = findInClass(L, Class.Items[0], Callee.Text, Method->Items[0]);
    }
    if (!Found && Method)
      L.Outside.escape(*Method);
    return callValue(L, Found.value_or(Value()), evaluateArguments(L, Call));
  }
  Value Owner = evaluate(L, Callee[0]);
  Value Result = callMethod(L, Owner, Callee.Text, evaluateArguments(L, Call));
  if (Code Last = L.Emit.lastStatement();
      Callee.Text == "Sendrecv" && Last && Last->Name == "MPI_Sendrecv")
    const_cast<ir::Node *>(Last)->NameWhere = L.File.Spelled.noteExchange(Call);
  return Result;
}

} // namespace mpitidy::frontend::python
