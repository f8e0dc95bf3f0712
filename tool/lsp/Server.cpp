#include "tool/lsp/Server.h"

#include "tool/BuildConfig.h"
#include "tool/lsp/Actions.h"
#include "tool/support/Paths.h"

#include "llvm/Support/LSP/Transport.h"

#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {
namespace {

/// What the editor can do. LLVM's `InitializeParams` leaves these out.
struct Capabilities {
  bool ShowsNotes = false;
  bool WatchesFiles = false;
};

/// The parameters of `didChangeWatchedFiles`.
struct FileEvents {
  std::vector<lsp::TextDocumentIdentifier> Changes;
};

} // namespace

static bool isSet(const json::Value &Root, ArrayRef<StringRef> Keys) {
  const json::Value *At = &Root;
  for (StringRef Key : Keys)
    At = At && At->getAsObject() ? At->getAsObject()->get(Key) : nullptr;
  return At && At->getAsBoolean().value_or(false);
}

namespace {

// NOLINTBEGIN(llvm-prefer-static-over-anonymous-namespace): LLVM's templates
// look for them in the namespace of their types.
bool fromJSON(const json::Value &Value, Capabilities &Can, json::Path) {
  Can.ShowsNotes = isSet(Value, {"capabilities", "textDocument",
                                 "publishDiagnostics", "relatedInformation"});
  Can.WatchesFiles =
      isSet(Value, {"capabilities", "workspace", "didChangeWatchedFiles",
                    "dynamicRegistration"});
  return true;
}

bool fromJSON(const json::Value &Value, FileEvents &Events, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("changes", Events.Changes);
}
// NOLINTEND(llvm-prefer-static-over-anonymous-namespace)

/// Standard input, which runs the analyses while it waits. The server has one
/// thread, so that it can fork.
class WorkingInput : public lsp::JSONTransportInput {
public:
  explicit WorkingInput(Scheduler &Work) : Work(Work) {
    // `poll` cannot see a message that is in a buffer.
    std::ignore = std::setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return In.hasError(); }
  bool isEndOfInput() const override { return In.isEndOfInput(); }
  LogicalResult readDelimitedMessage(std::string &) override {
    return failure();
  }
  LogicalResult readStandardMessage(std::string &Json) override {
    Work.workUntilInput(STDIN_FILENO);
    return In.readStandardMessage(Json);
  }

private:
  Scheduler &Work;
  lsp::JSONTransportInputOverFile In{stdin};
};

class Server {
public:
  explicit Server(const CommandLine &Args)
      : Work(Open, Args, std::bind_front(&Server::refresh, this)) {
    Handler.method("initialize", this, &Server::onInitialize);
    Handler.notification("initialized", this, &Server::onInitialized);
    Handler.method("shutdown", this, &Server::onShutdown);
    Handler.notification("textDocument/didOpen", this, &Server::onOpen);
    Handler.notification("textDocument/didChange", this, &Server::onChange);
    Handler.notification("textDocument/didSave", this, &Server::onSave);
    Handler.notification("textDocument/didClose", this, &Server::onClose);
    Handler.notification("workspace/didChangeWatchedFiles", this,
                         &Server::onFileEvents);
    Handler.method("textDocument/codeAction", this, &Server::onCodeAction);
    Handler.method("textDocument/hover", this, &Server::onHover);
  }

  bool run() {
    // An editor that closes the pipe has merely left.
    consumeError(Transport.run(Handler));
    return WasShutDown;
  }

private:
  using Reply = lsp::Callback<json::Value>;

  /// A request for code actions that waits for the review of fixes.
  struct Request {
    std::string File;
    lsp::Range Where;
    Reply Send;
  };

  void onInitialize(const Capabilities &Can, Reply Send) {
    Shown.ShowsNotes = Can.ShowsNotes;
    WatchesFiles = Can.WatchesFiles;
    json::Object Offered{
        {"positionEncoding", "utf-16"},
        {"textDocumentSync",
         json::Object{
             {"openClose", true},
             {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)},
             {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider",
         json::Object{
             {"codeActionKinds", json::Array{lsp::CodeAction::kQuickFix}}}}};
    Send(json::Object{{"capabilities", std::move(Offered)},
                      {"serverInfo", json::Object{{"name", "mpi-tidy"},
                                                  {"version", Version}}}});
  }

  void onInitialized(const lsp::NoParams &) {
    if (!WatchesFiles)
      return;
    json::Object Watch{
        {"id", "files"},
        {"method", "workspace/didChangeWatchedFiles"},
        {"registerOptions",
         json::Object{{"watchers",
                       json::Array{json::Object{{"globPattern", "**/*"}}}}}}};
    Handler.outgoingRequest<json::Value, lsp::NoParams>(
        "client/registerCapability",
        [](const json::Value &, Expected<lsp::NoParams> Result) {
          consumeError(Result.takeError());
        })(json::Object{{"registrations", json::Array{std::move(Watch)}}},
           "watch");
  }

  void onShutdown(const lsp::NoParams &, Reply Send) {
    WasShutDown = true;
    for (const auto &Each : std::exchange(Open, {}))
      Work.textChanged(Each.first);
    answerRequests();
    Send(nullptr);
  }

  void setText(const lsp::URIForFile &Uri, std::int64_t Number,
               const std::string &Text) {
    const std::string File = realPath(Uri.file());
    Document &Edited = Open[File];
    Edited.Uri = Uri;
    Edited.Version = Number;
    Edited.Text = Text;
    Work.textChanged(File);
    answerRequests();
  }

  void onOpen(const lsp::DidOpenTextDocumentParams &Params) {
    const lsp::TextDocumentItem &Opened = Params.textDocument;
    setText(Opened.uri, Opened.version, Opened.text);
  }

  /// The server has asked for the whole text in each change.
  void onChange(const lsp::DidChangeTextDocumentParams &Params) {
    if (!Params.contentChanges.empty())
      setText(Params.textDocument.uri, Params.textDocument.version,
              Params.contentChanges.back().text);
  }

  /// `didSave` has the same parameters as `didClose`.
  void onSave(const lsp::DidCloseTextDocumentParams &Params) {
    onFileEvents({{Params.textDocument}});
  }

  void onFileEvents(const FileEvents &Events) {
    for (const lsp::TextDocumentIdentifier &Each : Events.Changes)
      Work.diskChanged(realPath(Each.uri.file()));
    answerRequests();
  }

  void onClose(const lsp::DidCloseTextDocumentParams &Params) {
    const std::string File = realPath(Params.textDocument.uri.file());
    if (!Open.contains(File))
      return;
    publish(Shown.clear(File));
    Open.erase(File);
    Work.textChanged(File);
    refresh(File);
  }

  void onCodeAction(const lsp::CodeActionParams &Params, Reply Send) {
    const std::vector<std::string> &Kinds = Params.context.only;
    if (!Kinds.empty() && !is_contained(Kinds, lsp::CodeAction::kQuickFix)) {
      Send(json::Array());
      return;
    }
    Waiting.push_back({realPath(Params.textDocument.uri.file()), Params.range,
                       std::move(Send)});
    answerRequests();
  }

  void onHover(const lsp::TextDocumentPositionParams &Params, Reply Send) {
    Send(hover(findingsAt(Shown, realPath(Params.textDocument.uri.file()),
                          Params.position)));
  }

  /// A document that awaits its findings has no actions. To wait for them would
  /// hold up the menu that the editor's other servers fill too.
  void answerRequests() {
    for (Request &Each : std::exchange(Waiting, {})) {
      const std::vector<Posted> Found =
          findingsAt(Shown, Each.File, Each.Where);
      if (!Work.answerFor(Each.File))
        Each.Send(json::Array());
      else if (any_of(Found, [&](const Posted &One) {
                 return Work.answerFor(*One.Source)->AwaitsReview;
               }))
        Waiting.push_back(std::move(Each));
      else
        Each.Send(codeActions(Shown, Open.at(Each.File), Found));
    }
  }

  void refresh(const std::string &Source) {
    for (json::Value &Params : Shown.update(Source))
      publish(std::move(Params));
    answerRequests();
  }

  void publish(json::Value Params) {
    Transport.notify("textDocument/publishDiagnostics", std::move(Params));
  }

  Documents Open;
  Scheduler Work;
  Board Shown{Open, Work};
  lsp::JSONTransport Transport{std::make_unique<WorkingInput>(Work), outs()};
  lsp::MessageHandler Handler{Transport};
  std::vector<Request> Waiting;
  bool WatchesFiles = false;
  bool WasShutDown = false;
};

} // namespace

bool serveEditor(const CommandLine &Args) { return Server(Args).run(); }

} // namespace mpitidy::tool
