// The interface through which the engine shows its runs to the checks.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_OBSERVER_H
#define MPITIDY_LIB_ENGINE_EVENTS_OBSERVER_H

#include "lib/engine/events/Divergence.h"
#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/Traffic.h"

namespace mpitidy::engine {

struct BufferedSend;
struct DeviceRace;
struct FileCall;
struct ThreadCall;
struct ThreadRace;
struct WindowRace;

/// All the ranks of one process count under one scenario, or a symbolic run.
struct World {
  /// 0 for the symbolic run.
  int Processes = 0;
  /// The user gave this count; it is not a guess.
  bool IsGiven = false;
  bool Rejected = false;
  bool WentWrong = false;
  bool MayHaveRejected = false;
  /// The world is so large that only some of its ranks ran.
  bool IsSampled = false;
  /// The budget ran out before all its ranks had ended.
  bool IsPartial = false;
  /// The count was tried only to see whether the ranks work together at it.
  bool IsForComparison = false;
  /// Null unless all its ranks ran together.
  const Traffic *Exchanged = nullptr;
  /// The function that its ranks ran; null for the symbolic run.
  const ir::Function *Root = nullptr;
};

/// The program certainly follows a pointer that it received from another
/// process.
struct RemotePointerUse {
  const ir::Node &Receive;
  const ir::Node &Use;
};

/// The checks' verdict on a call, and so how far the engine may rely on it.
enum class CallValidity : std::uint8_t {
  Valid,
  /// The call's partners are right, but its buffer, count or datatype is not.
  WrongData,
  Wrong,
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual CallValidity onCall(const MpiCall &Reached) = 0;
  /// These follow `onCall`, if that has found the call valid.
  virtual void onFileCall(const FileCall & /*Made*/) {}
  virtual void onBufferedSend(const BufferedSend & /*Made*/) {}
  virtual void onThreadCall(const ThreadCall & /*Made*/) {}
  virtual void onRace(const ThreadRace & /*Found*/) {}
  virtual void onRace(const WindowRace & /*Found*/) {}
  virtual void onRace(const DeviceRace & /*Found*/) {}
  /// Returns whether it counts as a fault. The engine then does not show it
  /// again.
  virtual bool onResourceFault(const ResourceFault &Misuse) = 0;
  virtual void onRemotePointerUse(const RemotePointerUse &Made) = 0;
  /// Called after all the calls of a world, or of a symbolic run.
  virtual void onWorld(const World &Finished) = 0;
  /// Whether the scenario's worlds so far have shown a fault that the symbolic
  /// run did not, or have missed a call that it reached.
  [[nodiscard]] virtual bool needsMoreWorlds() const = 0;
  /// Whether any run of the scenario so far has shown a fault.
  [[nodiscard]] virtual bool hasSuspects() const = 0;
  /// Whether the ranks fail to work together in all of the worlds so far.
  [[nodiscard]] virtual bool suspectsTraffic() const = 0;
  /// Called after all the worlds of one scenario of one function.
  /// `HasNoCallers` says that the function has no caller in view that could
  /// guard it.
  virtual void onScenario(bool HasNoCallers) = 0;
  /// Called after all the scenarios of all the functions.
  virtual void onDivergentCollective(const DivergentCollective &Found) = 0;
};

} // namespace mpitidy::engine

#endif
