#include "tool/headers/SharedHeaders.h"

#include "lib/frontend/clang/Frontend.h"
#include "lib/ir/storage/Archive.h"
#include "tool/cache/Entry.h"
#include "tool/commands/Invocation.h"
#include "tool/headers/InclusionScanner.h"
#include "tool/headers/StepwiseParse.h"
#include "tool/parse/ReadFiles.h"
#include "tool/support/Stopwatch.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace mpitidy::tool {

struct SharedHeaders::Progress {
  InputLog Inputs;
  IntrusiveRefCntPtr<ReadFiles> Files;
  std::optional<StepwiseParse> Parse;
};

/// The encoded result, and the encoded inputs.
using Answer = std::pair<std::string, std::string>;

SharedHeaders::SharedHeaders(std::vector<User> All, const OverlaidFiles &Disk,
                             Indexer Index)
    : Users(std::move(All)), Disk(Disk), Index(Index) {
  std::map<std::string, std::vector<std::pair<size_t, const Inclusions *>>>
      BySetup;
  for (auto [Number, Each] : enumerate(Users))
    BySetup[parserSetupOf(*Each.Source)].emplace_back(Number, &Each.Scanned);
  for (auto &Group : make_second_range(BySetup)) {
    std::ranges::sort(Group, {}, [&](const auto &Each) {
      return StringRef(Users[Each.first].Source->File);
    });
    Plan.add(Group);
  }
}

SharedHeaders::~SharedHeaders() = default;

bool SharedHeaders::take(Step Next, size_t Task) {
  const Unit &Source = *Users[Task].Source;
  if (!SoFar) {
    SoFar = std::make_unique<Progress>();
    const IntrusiveRefCntPtr<vfs::FileSystem> Own = Disk.open();
    const auto Invocation = expectedToOptional(makeInvocation(Source, Own));
    if (!Invocation)
      return false;
    SoFar->Files = makeIntrusiveRefCnt<ReadFiles>(
        LogsInputs ? SoFar->Inputs.watch(Own) : Own);
    SoFar->Parse.emplace(**Invocation, SoFar->Files);
  }
  if (!SoFar->Parse->include(
          ArrayRef(Plan.Headers).slice(Next.Begin, Next.End - Next.Begin)))
    return false;
  // This resolves the paths once for all that follow.
  SoFar->Files->userPaths(Source, SoFar->Parse->Compiler.getHeaderSearchOpts());
  return suits(Task);
}

bool SharedHeaders::suits(size_t Task) {
  return std::ranges::includes(Users[Task].Scanned.Essence,
                               SoFar->Parse->essence());
}

std::string SharedHeaders::finish(size_t Task) {
  const Unit &Source = *Users[Task].Source;
  StepwiseParse &Parse = *SoFar->Parse;
  if (!Parse.finishWith(Source.File, Users[Task].Scanned.Essence))
    return "";
  Stopwatch Clock;
  // The process is about to end, and need not free it.
  ir::Module &Module = *frontend::lowerClang(Parse.Compiler.getASTContext(),
                                             Parse.Compiler.getPreprocessor(),
                                             Source.Options->Declared, {})
                            .release();
  LintResult Parsed{.Omissions = std::move(Parse.Conditional.Arms),
                    .Read = SoFar->Files->userPaths(
                        Source, Parse.Compiler.getHeaderSearchOpts()),
                    .UnitsAnalysed = 1,
                    .Lowering = Clock.lap()};
  Answer Both{encode({.Result = Index(Task, Module, std::move(Parsed))}),
              SoFar->Inputs.encode()};
  return ir::toBytes<ir::PlainArchive>(Both);
}

std::optional<TaskResult> SharedHeaders::index(const HeaderPlan::Route &Way,
                                               InputLog *Inputs) {
  LogsInputs = Inputs != nullptr;
  Stopwatch Clock;
  const std::optional<std::string> Bytes = run(Way.Unit, Way.Path);
  if (!Bytes)
    return std::nullopt;
  const Answer Both = *ir::fromBytes<ir::PlainArchive, Answer>(*Bytes);
  TaskResult Result = decodeEntry(Both.first)->Result;
  Result.Linted.Parsing = Clock.lap() - Result.Linted.Lowering;
  if (Inputs)
    *Inputs = InputLog::decode(Both.second);
  return Result;
}

} // namespace mpitidy::tool
