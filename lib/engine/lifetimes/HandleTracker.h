// Follows a handle from the call that makes it to the call that frees it.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_HANDLETRACKER_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_HANDLETRACKER_H

#include "lib/engine/lifetimes/LeakFinder.h"
#include "lib/engine/lifetimes/RequestTracker.h"

namespace mpitidy::engine {

class HandleTracker {
public:
  HandleTracker(Memory &Heap, ResourceTable &Table, InFlightBuffers &Buffers,
                RequestTracker &Requests, LeakFinder &Leaks)
      : Heap(Heap), Table(Table), Buffers(Buffers), Requests(Requests),
        Leaks(Leaks) {}

  /// Makes the resource whose handle the call stores through `Output`.
  Resource &create(const MpiCall &Made, const Argument &Output, bool MayBeNull);
  /// If the call has opened a file, makes that hold only if `Result` is 0.
  void dependOn(const MpiCall &Made, const Value &Result);
  void commit(const MpiCall &Made);
  void release(const MpiCall &Made);

  /// Lets the handles escape that are among the data which the call sends.
  void escapeSent(const MpiCall &Made);
  /// Forgets the handles of a wrong call, since its effect is unknown.
  void distrust(const MpiCall &Made, CallValidity Judged);
  /// Forgets the resources that code out of view can use without being given a
  /// handle.
  void forgetShared();

private:
  void begin(const MpiCall &Made, Resource &New);

  Memory &Heap;
  ResourceTable &Table;
  InFlightBuffers &Buffers;
  RequestTracker &Requests;
  LeakFinder &Leaks;
};

} // namespace mpitidy::engine

#endif
