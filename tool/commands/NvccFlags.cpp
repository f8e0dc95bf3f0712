#include "tool/commands/NvccFlags.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace mpitidy::tool {
namespace {

struct Option {
  StringLiteral Short;
  StringLiteral Long;
  /// The prefix for each of the option's values, or null if the values are
  /// dropped.
  const char *Prefix;
};

} // namespace

static constexpr const char *Passed = "";

static constexpr Option OptionsFile{"-optf", "--options-file", "@"};

/// The options that host compilers have too, without lists.
static constexpr Option ListOptions[] = {
    {"-I", "--include-path", "-I"},
    {"-D", "--define-macro", "-D"},
    {"-U", "--undefine-macro", "-U"},
    {"-isystem", "--system-include", "-isystem"},
    {"-include", "--pre-include", "--include="},
    {"-std", "--std", "-std="},
    {"-x", "--x", "-x"}};

static constexpr Option OwnOptions[] = {
    {"-Xcompiler", "--compiler-options", Passed},
    {"-ccbin", "--compiler-bindir", HostCompilerPrefix},
    {"-default-stream", "--default-stream", "-default-stream="},
    {"-rdc", "--relocatable-device-code", "-rdc="},
    // The values of these options look like flags, but are for other tools.
    {"-Xlinker", "--linker-options", nullptr},
    {"-Xptxas", "--ptxas-options", nullptr},
    {"-Xnvlink", "--nvlink-options", nullptr},
    {"-Xarchive", "--archive-options", nullptr},
    {"-Xcudafe", "--cudafe-options", nullptr},
    {"-Xfatbin", "--fatbin-options", nullptr}};

/// Clang's spelling of a flag that changes the source's meaning.
static StringRef clangFlagFor(StringRef Flag) {
  return StringSwitch<StringRef>(Flag)
      .Case("-default-stream=per-thread",
            "-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
      .Cases({"-rdc=true", "-dc", "--device-c"}, "-fgpu-rdc")
      .Cases({"-extended-lambda", "--extended-lambda", "-expt-extended-lambda",
              "--expt-extended-lambda"},
             "-D__CUDACC_EXTENDED_LAMBDA__")
      .Cases({"-expt-relaxed-constexpr", "--expt-relaxed-constexpr"},
             "-D__CUDACC_RELAXED_CONSTEXPR__")
      .Default(Flag);
}

bool isNvcc(StringRef Program) { return sys::path::stem(Program) == "nvcc"; }

bool isNvccWrapper(StringRef Program) {
  return sys::path::stem(Program) == "nvcc_wrapper";
}

/// Splits at each comma that is not in double quotes or after a backslash.
static std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool IsQuoted = false;
  for (; !List.empty(); List = List.drop_front()) {
    if (List.starts_with("\\,")) {
      List = List.drop_front();
    } else if (List.front() == ',' && !IsQuoted) {
      Items.emplace_back();
      continue;
    }
    IsQuoted ^= List.front() == '"';
    Items.back() += List.front();
  }
  std::erase(Items, "");
  return Items;
}

/// Returns the value of the option `Known` if `Word` is that option. A value in
/// the next word is taken from `Rest`.
static std::optional<StringRef> valueOf(const Option &Known, StringRef Word,
                                        ArrayRef<const char *> &Rest) {
  bool IsLetter = Known.Short.size() == 2;
  bool IsLong = Word.consume_front(Known.Long);
  if (!IsLong && !Word.consume_front(Known.Short))
    return std::nullopt;
  if (Word.empty())
    return Rest.empty() ? "" : Rest.consume_front();
  if (Word.consume_front("=") || (IsLetter && !IsLong))
    return Word;
  return std::nullopt;
}

static void addValues(StringRef Prefix, StringRef List,
                      std::vector<std::string> &Plain) {
  if (Prefix != Passed) {
    for (const std::string &Item : splitList(List))
      Plain.push_back(Prefix.str() + Item);
    return;
  }
  // nvcc hands the host compiler's flags to a shell, which splits them again.
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (StringRef Item : splitList(List)) {
    if (Item.starts_with("\"") && Item.ends_with("\""))
      Item = Item.drop_front().rtrim('"');
    cl::TokenizeGNUCommandLine(Item, Saver, Words);
  }
  append_range(Plain, Words);
}

static std::vector<std::string> translate(ArrayRef<const char *> Words,
                                          ArrayRef<Option> Wanted) {
  std::vector<std::string> Plain;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    std::optional<StringRef> Value;
    const Option *Known = find_if(Wanted, [&](const Option &Each) {
      Value = valueOf(Each, Word, Words);
      return Value.has_value();
    });
    if (!Value)
      Plain.push_back(Word.str());
    else if (Known->Prefix)
      addValues(Known->Prefix, *Value, Plain);
  }
  for (std::string &Flag : Plain)
    Flag = clangFlagFor(Flag).str();
  return Plain;
}

std::vector<std::string> nameOptionsFiles(ArrayRef<const char *> Words) {
  return translate(Words, OptionsFile);
}

std::vector<std::string> translateNvccWrapper(ArrayRef<const char *> Words) {
  return translate(Words, OwnOptions);
}

std::vector<std::string> translateNvcc(ArrayRef<const char *> Words) {
  return translate(Words,
                   to_vector(concat<const Option>(ListOptions, OwnOptions)));
}

} // namespace mpitidy::tool
