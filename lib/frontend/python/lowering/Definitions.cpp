#include "lib/frontend/python/lowering/Definitions.h"

#include "lib/frontend/python/lowering/Expressions.h"

namespace mpitidy::frontend::python {

bool isRepeatable(NameTable &Text, const Tree &Expression) {
  switch (Expression.Is) {
  case Form::Name:
    return Text.bindingsOf(Expression.Text).empty() ||
           Text.onlyBinding(Expression.Text) || Expression.Text == Text.MpiName;
  case Form::Call:
    return Expression.Children.size() == 1 &&
           (Expression[0].is(Form::Attribute, "Get_rank") ||
            Expression[0].is(Form::Attribute, "Get_size")) &&
           isRepeatable(Text, Expression[0]);
  case Form::Attribute:
  case Form::Unary:
  case Form::Binary:
  case Form::Tuple:
  case Form::Compare:
  case Form::Link:
    return llvm::all_of(Expression.Children, [&](const Tree &Each) {
      return isRepeatable(Text, Each);
    });
  default:
    return Expression.Is >= Form::Text && !Expression.is(Form::Bytes);
  }
}

Value evaluateAtDefinition(Lowering &L, const Tree &Expression,
                           const Value &Defined) {
  bool IsLocal = contains(Expression, [&](const Tree &Each) {
    return Each.is(Form::Name) &&
           (!L.Env.isModule(L.Env.scopeOf(Each.Text, Defined.Object)) ||
            (Defined.is(Kind::Class) &&
             L.File.Text.namesOf(*Defined.Definition).owns(Each.Text)));
  });
  if (IsLocal || !isRepeatable(L.Env.textOf(Defined.Object), Expression)) {
    L.Outside.escapeNames(Expression, Defined.Object);
    return {};
  }
  llvm::SaveAndRestore AtModule(L.Env.Scope,
                                L.Env.object(Defined.Object).Module);
  return evaluate(L, Expression);
}

/// Whether the decorators leave a function or a class as it is written.
static bool isAsWritten(const Tree &Definition) {
  return llvm::all_of(Definition[1].Children, [](const Tree &Each) {
    return Each.is(Form::Name, "staticmethod") ||
           Each.is(Form::Name, "classmethod") ||
           Each.is(Form::Name, "property");
  });
}

/// Whether a class with this base acts as if it had none. The members of an
/// `IntEnum` are as good as their numbers.
static bool addsNothing(const Value &Base) {
  return Base.is(Kind::Library, "builtins.object") ||
         Base.is(Kind::Library, "abc.ABC") ||
         Base.is(Kind::Library, "enum.IntEnum");
}

Value define(Lowering &L, const Tree &Definition) {
  Environment &Env = L.Env;
  for (unsigned Outer = Env.Scope; Outer; Outer = Env.object(Outer).Parent)
    Env.object(Outer).IsCaptured = true;
  Value Made{.Is = Definition.is(Form::Class) ? Kind::Class : Kind::Function,
             .Object = Env.Scope,
             .Definition = &Definition};
  bool IsPlain = isAsWritten(Definition);
  // A default that names a loop's variable is not known when the call comes.
  if (Env.LoopDepth > 0 && !Definition.is(Form::Class) &&
      llvm::any_of(Definition[0].Children,
                   [](const Tree &Each) { return Each[0].is(Form::Name); })) {
    L.Outside.escapeNames(Definition[0], Env.Scope);
    IsPlain = false;
  }
  if (Definition.is(Form::Class)) {
    static constexpr StringRef Hooks[] = {"__new__", "__del__", "__getattr__",
                                          "__setattr__", "__getattribute__"};
    for (const Tree &Each : Definition[0].Children) {
      bool IsNamed = !contains(Each, [](const Tree &Part) {
        return !Part.is(Form::Name) && !Part.is(Form::Attribute);
      });
      if (Value Base = IsNamed ? evaluate(L, Each) : Value();
          !addsNothing(Base))
        Made.Items.push_back(Base);
    }
    IsPlain &= (Made.Items.empty() ||
                (Made.Items.size() == 1 && Made.Items[0].is(Kind::Class))) &&
               llvm::none_of(Hooks, [&](StringRef Each) {
                 return L.File.Text.namesOf(Definition).Bound.contains(Each);
               });
  }
  if (IsPlain)
    return Made;
  L.Outside.escape(Made);
  return {};
}

Maybe findInClass(Lowering &L, const Value &Class, StringRef Name,
                  const Value &Self) {
  const auto &Members = L.File.Text.namesOf(*Class.Definition).Bound;
  auto Found = Members.find(Name);
  if (Found == Members.end())
    return Class.Items.empty() ? std::nullopt
                               : findInClass(L, Class.Items[0], Name, Self);
  const Tree &Member = *Found->second.back();
  const Value &Actual =
      Self.is(Kind::Class) ? Self : *L.Env.object(Self.Object).Class;
  if (Member.is(Form::Assign) && Found->second.size() == 1 &&
      Member[0][0].is(Form::Target) && L.Env.storesOf(Actual, Name) == 0)
    return evaluateAtDefinition(L, Member[1], Class);
  if (!Member.is(Form::Function))
    return Value();
  Value Method{
      .Is = Kind::Function, .Object = Class.Object, .Definition = &Member};
  if (Member.isDecorated("classmethod"))
    Method.Items = {Actual, Class};
  else if (Self.is(Kind::Instance) && !Member.isDecorated("staticmethod"))
    Method.Items = {Self, Class};
  if (isAsWritten(Member) && Found->second.size() == 1)
    return Method;
  L.Outside.escape(Self);
  L.Outside.escape(Method);
  return Value();
}

} // namespace mpitidy::frontend::python
