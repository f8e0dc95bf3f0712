// What a `Device` builtin does, in terms that suit CUDA and HIP alike.

#ifndef MPITIDY_LIB_IR_DEVICE_H
#define MPITIDY_LIB_IR_DEVICE_H

#include "lib/ir/Node.h"

#include "llvm/ADT/StringRef.h"

namespace mpitidy::ir {

/// The node's `Name` is the function of the runtime that the source calls. It
/// yields 0, for success, unless its comment says otherwise.
///
/// A *queue* is two operands: the `SpecialStream` that null stands for, and the
/// stream. *Rows* are four: the first byte, the pitch, the width in bytes and
/// the height.
enum class DeviceOperation : std::uint8_t {
  /// (flags): yields a new stream.
  CreateStream,
  /// Yields a new event.
  CreateEvent,
  /// (pointer): its object becomes `PinnedMemory`.
  Pin,

  /// (queue, three sizes of the grid, three of a block, kernel, arguments…).
  Launch,
  /// (queue, rows to write, rows to read, `CopyDirection`). The memory decides
  /// whether the host waits, for both forms.
  Copy,
  CopyAsync,
  /// (queue, rows).
  Set,
  SetAsync,
  /// (queue, event).
  RecordEvent,
  AwaitEvent,
  /// The work that any stream is given next follows that of all streams.
  OrderStreams,

  /// (queue). A query yields an unknown value.
  WaitForStream,
  QueryStream,
  /// (event).
  WaitForEvent,
  QueryEvent,
  WaitForDevice,

  /// Until `Resume`, it is not known when work runs or what waits for it: a
  /// graph is being captured, or other code shares the streams.
  Suspend,
  Resume,

  // The rest are for the code of kernels.

  /// (dimension): yields that coordinate or size.
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  /// (arguments…): lets the host see data before the kernel ends.
  SignalHost,
};

inline DeviceOperation deviceOperationOf(const Node &Call) {
  return static_cast<DeviceOperation>(Call.number());
}

/// These three have the values that both runtimes give them.
enum class SpecialStream : std::uint8_t { Legacy = 1, PerThread };
enum class CopyDirection : std::uint8_t {
  HostToHost,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
  Inferred,
};
constexpr std::int64_t NonBlockingStream = 1;

/// The names of an `Allocate` whose memory a GPU can reach.
constexpr llvm::StringLiteral DeviceMemory = "<device>";
constexpr llvm::StringLiteral ManagedMemory = "<managed>";
constexpr llvm::StringLiteral PinnedMemory = "<pinned>";

} // namespace mpitidy::ir

#endif
