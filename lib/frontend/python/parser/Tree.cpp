#include "lib/frontend/python/parser/Tree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mpitidy::frontend::python {

/// Takes a node and its children off the front of `Rest`.
static bool read(llvm::StringRef &Rest, Tree &Into) {
  static const llvm::StringMap<Form> Forms{
#define FORM(Name) {#Name, Form::Name},
#include "lib/frontend/python/parser/Forms.def"
  };
  llvm::StringRef Line;
  std::tie(Line, Rest) = Rest.split('\n');
  auto [Name, Fields] = Line.split(' ');
  unsigned Begin = 0;
  unsigned End = 0;
  unsigned Count = 0;
  for (unsigned *Number : {&Begin, &End, &Count})
    if (Fields.consumeInteger(10, *Number) || !Fields.consume_front(" "))
      return false;
  if (Count > Rest.size())
    return false;
  Into.Is = Forms.lookup(Name);
  if (End > Begin || Into.is(Form::Error))
    Into.Where = {Begin + 1, End};
  Into.Text = Fields;
  Into.Children.resize(Count);
  return llvm::all_of(Into.Children,
                      [&](Tree &Child) { return read(Rest, Child); });
}

std::optional<Tree> readTree(llvm::StringRef Lines) {
  Tree Root;
  if (!read(Lines, Root))
    return std::nullopt;
  return Root;
}

bool Tree::isDecorated(llvm::StringRef With) const {
  return llvm::any_of(Children[1].Children, [&](const Tree &Each) {
    return Each.is(Form::Name, With);
  });
}

void walk(const Tree &Root, llvm::function_ref<bool(const Tree &)> Visit) {
  if (Visit(Root))
    for (const Tree &Child : Root.Children)
      walk(Child, Visit);
}

bool contains(const Tree &Root,
              llvm::function_ref<bool(const Tree &)> IsWanted) {
  bool Found = false;
  walk(Root, [&](const Tree &Each) {
    Found = Found || IsWanted(Each);
    return !Found;
  });
  return Found;
}

llvm::StringRef lastName(const Tree &Expression) {
  if (Expression.is(Form::Subscript))
    return lastName(Expression[0]);
  if (Expression.is(Form::Name) || Expression.is(Form::Attribute))
    return Expression.Text;
  return "";
}

} // namespace mpitidy::frontend::python
