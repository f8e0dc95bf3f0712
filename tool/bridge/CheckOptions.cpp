#include "tool/bridge/CheckOptions.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mpitidy::tool {

namespace tidy = clang::tidy;
using llvm::SmallVector;
using llvm::StringRef;

static llvm::Expected<std::vector<int>> parseProcessCounts(StringRef List) {
  SmallVector<StringRef> Words;
  llvm::SplitString(List, Words, ",; \t\n");
  std::vector<int> Counts;
  for (StringRef Word : Words) {
    int Count = 0;
    if (!llvm::to_integer(Word, Count, 10) || Count < 1)
      return llvm::createStringError(
          "'" + Word + "' is not a process count; give --np or " +
          ProcessCountsKey + " positive numbers, such as 2,4");
    Counts.push_back(Count);
  }
  return Counts;
}

llvm::Expected<checks::AnalysisOptions>
analysisOptions(const tidy::ClangTidyOptions &Options) {
  checks::AnalysisOptions Result;
  if (llvm::Error Failure =
          parseProcessCounts(
              Options.CheckOptions.lookup(ProcessCountsKey).Value)
              .moveInto(Result.ProcessCounts))
    return Failure;
  std::string Globs = Options.Checks.value_or("");
  tidy::GlobList Wanted(Globs);
  for (StringRef Name : checks::checkNames())
    if (Wanted.contains(Name))
      Result.Enabled.push_back(Name);
  return Result;
}

/// Calls `Take` for each entry of the option `Key`, with the function's name
/// and the groups that the pattern `Suffix` captures. `Take` returns false to
/// reject the entry.
static llvm::Error forEachEntry(
    const tidy::ClangTidyOptions &Options, StringRef Key, StringRef Suffix,
    StringRef Example,
    llvm::function_ref<bool(StringRef, llvm::ArrayRef<StringRef>)> Take) {
  std::string List = Options.CheckOptions.lookup(Key).Value;
  SmallVector<StringRef> Entries;
  llvm::SplitString(List, Entries, ";\n");
  for (StringRef Entry : Entries) {
    Entry = Entry.trim();
    Entry.consume_front("::");
    SmallVector<StringRef> Groups;
    if (!Entry.empty() &&
        !(llvm::Regex(("^([A-Za-z_][A-Za-z0-9_:]*) *" + Suffix + "$").str())
              .match(Entry, &Groups) &&
          Take(Groups[1], llvm::ArrayRef(Groups).drop_front(2))))
      return llvm::createStringError("cannot read '" + Entry + "' in " + Key +
                                     "; give a list such as '" + Example + "'");
  }
  return llvm::Error::success();
}

/// Options count parameters from 1, as `alloc_size` does.
static unsigned placeOf(StringRef Digit) {
  return Digit.empty() ? 0 : Digit.front() - '1';
}

llvm::Expected<frontend::DeclaredFunctions>
declaredFunctions(const tidy::ClangTidyOptions &Options) {
  using Groups = llvm::ArrayRef<StringRef>;
  frontend::DeclaredFunctions Found;
  if (llvm::Error Failure =
          forEachEntry(Options, WrappersKey, "= *(.*)",
                       "par_bcast=MPI_Bcast;net::send=MPI_Send",
                       [&](StringRef Name, Groups Rest) {
                         Found.Wrappers[Name] = mpi::findProcedure(Rest[0]);
                         return Found.Wrappers[Name] != nullptr;
                       }))
    return Failure;
  if (llvm::Error Failure = forEachEntry(
          Options, AllocatorsKey, R"((\( *([1-9]) *(, *([1-9]) *)?\))?)",
          "get_bytes;pool_get(2);get_array(1,2)",
          [&](StringRef Name, Groups Rest) {
            Found.Allocators[Name] = {placeOf(Rest[1])};
            if (!Rest[3].empty())
              Found.Allocators[Name].push_back(placeOf(Rest[3]));
            return true;
          }))
    return Failure;
  if (llvm::Error Failure =
          forEachEntry(Options, DeallocatorsKey, R"((\( *([1-9]) *\))?)",
                       "release;pool_put(2)", [&](StringRef Name, Groups Rest) {
                         Found.Deallocators[Name] = placeOf(Rest[1]);
                         return true;
                       }))
    return Failure;
  if (llvm::Error Failure =
          forEachEntry(Options, NoReturnKey, "", "fatal;Error::all",
                       [&](StringRef Name, Groups) {
                         Found.NoReturn.insert(Name);
                         return true;
                       }))
    return Failure;
  return Found;
}

checks::AnalysisOptions withDefaultChecks(checks::AnalysisOptions Options) {
  for (llvm::StringRef Name : checks::checkNames())
    if (Name.starts_with("mpi-") && !llvm::is_contained(Options.Enabled, Name))
      Options.Enabled.push_back(Name);
  return Options;
}

} // namespace mpitidy::tool
