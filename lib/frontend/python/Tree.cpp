#include "lib/frontend/python/Tree.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace mpitidy::frontend::python {

/// `[form, first byte, end, text, children…]`.
static bool read(const llvm::json::Value &Json, Tree &Into) {
  static const llvm::StringMap<Form> Forms{
#define FORM(Name) {#Name, Form::Name},
#include "lib/frontend/python/Forms.def"
  };
  constexpr std::size_t FirstChild = 4;
  const llvm::json::Array *Parts = Json.getAsArray();
  if (!Parts || Parts->size() < FirstChild)
    return false;
  Into.Is = Forms.lookup((*Parts)[0].getAsString().value_or(""));
  auto Begin = static_cast<ir::Position>((*Parts)[1].getAsUINT64().value_or(0));
  auto End = static_cast<ir::Position>((*Parts)[2].getAsUINT64().value_or(0));
  if (End > Begin || Into.is(Form::Error))
    Into.Where = {Begin + 1, End};
  Into.Text = (*Parts)[3].getAsString().value_or("");
  Into.Children.resize(Parts->size() - FirstChild);
  for (std::size_t Index = FirstChild; Index < Parts->size(); ++Index)
    if (!read((*Parts)[Index], Into.Children[Index - FirstChild]))
      return false;
  return true;
}

std::optional<Tree> readTree(llvm::StringRef Json) {
  std::optional<llvm::json::Value> Parsed =
      llvm::expectedToOptional(llvm::json::parse(Json));
  Tree Root;
  if (!Parsed || !read(*Parsed, Root))
    return std::nullopt;
  return Root;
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
