// Streams and events. Nothing runs until the host waits for it, so a missing wait gives a wrong answer.
#include "machine.hpp"

#include <algorithm>
#include <random>
#include <utility>

struct CUevent_st {
    CUcontext context;
    unsigned flags;
    emulation::operation_ptr recorded{};
    int polls = 0;
};

namespace emulation {
namespace {

/// The streams that have work, in any context.
std::vector<CUstream>& busy_streams() {
    static auto& streams = *new std::vector<CUstream>;
    return streams;
}

CUstream checked(const char* call, CUstream stream) {
    CUcontext context = current_context(call);
    if (stream == nullptr || stream == CU_STREAM_LEGACY)
        return &context->null_stream;
    require(stream != CU_STREAM_PER_THREAD, call, "the per-thread stream is not emulated");
    require(!stream->is_destroyed, call, "the stream has been destroyed");
    require(stream->context == context, call, "the stream belongs to another context");
    return stream;
}

CUevent checked(const char* call, CUevent event) {
    require(event->context == current_context(call), call, "the event belongs to another context");
    return event;
}

void mark_needed(const operation_ptr& last) {
    for (std::vector<operation*> open{last.get()}; !open.empty();) {
        operation* next = open.back();
        open.pop_back();
        if (!std::exchange(next->is_needed, true))
            for (const operation_ptr& earlier : next->after)
                open.push_back(earlier.get());
    }
}

CUstream choose_stream() {
    static std::minstd_rand random(setting("SEED", 0) + 1);
    std::vector<CUstream> ready;
    for (CUstream stream : busy_streams()) {
        const operation& first = *stream->pending.front();
        if ((first.is_needed || is_hasty()) && std::ranges::all_of(first.after, &operation::is_done))
            ready.push_back(stream);
    }
    // The newest first is the order furthest from the program's own.
    if (random() % 4 != 0)
        return std::ranges::max(ready, {}, [](CUstream stream) { return stream->pending.front()->number; });
    return ready[random() % ready.size()];
}

}  // namespace

bool is_hasty() {
    static const bool is_odd = setting("SEED", 0) % 2 != 0;
    return is_odd;
}

operation_ptr enqueue(const char* call, CUstream stream, std::function<void()> work, operation_ptr also_after) {
    static std::uint64_t count = 0;
    stream = checked(call, stream);
    auto added = std::make_shared<operation>();
    added->work = std::move(work);
    added->number = ++count;
    if (also_after)
        added->after.push_back(std::move(also_after));
    const CUstream_st* null_stream = &stream->context->null_stream;
    for (CUstream other : busy_streams())
        if (other == stream || (other->context == stream->context && other->is_blocking && stream->is_blocking &&
                                (other == null_stream || stream == null_stream)))
            added->after.push_back(other->pending.back());
    if (stream->pending.empty())
        busy_streams().push_back(stream);
    stream->pending.push_back(added);
    return added;
}

void complete(const operation_ptr& last) {
    if (!last)
        return;
    mark_needed(last);
    while (!last->is_done) {
        CUstream stream = choose_stream();
        const operation_ptr next = std::move(stream->pending.front());
        stream->pending.pop_front();
        if (stream->pending.empty())
            std::erase(busy_streams(), stream);
        if (next->work && health() == CUDA_SUCCESS)
            next->work();
        next->work = nullptr;
        next->after.clear();
        next->is_done = true;
        next->done_at = std::chrono::steady_clock::now();
    }
}

}  // namespace emulation

using namespace emulation;

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    const auto held = lock();
    CUcontext context = current_context(__func__);
    context->streams.push_back(std::make_unique<CUstream_st>(CUstream_st{context, flags != CU_STREAM_NON_BLOCKING}));
    return give(stream, context->streams.back().get());
}

/// Returns at once, and leaves the stream's work to be done.
CUresult cuStreamDestroy(CUstream stream) {
    const auto held = lock();
    checked(__func__, stream)->is_destroyed = true;
    return health();
}

// GStreamer loads the name that has no version.
extern "C" CUresult first_stream_destroy(CUstream stream) __asm__("cuStreamDestroy");
CUresult first_stream_destroy(CUstream stream) {
    return cuStreamDestroy(stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
    const auto held = lock();
    log("wait spinning");
    complete(enqueue(__func__, stream, nullptr));
    return health();
}

CUresult cuCtxSynchronize() {
    const auto held = lock();
    log("wait spinning");
    CUcontext context = current_context(__func__);
    for (CUstream stream : std::vector(busy_streams()))
        if (stream->context == context && !stream->pending.empty())
            complete(operation_ptr(stream->pending.back()));
    return health();
}

/// Waits for the event as it is now; a later cuEventRecord changes nothing. The event may be another context's.
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
    const auto held = lock();
    enqueue(__func__, stream, nullptr, event->recorded);
    return health();
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
    const auto held = lock();
    enqueue(__func__, stream, [=] { function(data); });
    return health();
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
    const auto held = lock();
    CUcontext context = current_context(__func__);
    return health() != CUDA_SUCCESS ? health() : give(event, new CUevent_st{context, flags});
}

CUresult cuEventDestroy(CUevent event) {
    const auto held = lock();
    delete checked(__func__, event);
    return health();
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    const auto held = lock();
    checked(__func__, event)->recorded = enqueue(__func__, stream, nullptr);
    event->polls = 0;
    return health();
}

CUresult cuEventSynchronize(CUevent event) {
    const auto held = lock();
    log((checked(__func__, event)->flags & CU_EVENT_BLOCKING_SYNC) != 0 ? "wait sleeping" : "wait spinning");
    complete(event->recorded);
    return health();
}

/// A loop that polls must end, so the third question lets the work run.
CUresult cuEventQuery(CUevent event) {
    const auto held = lock();
    if (++checked(__func__, event)->polls >= 3)
        complete(event->recorded);
    return event->recorded && !event->recorded->is_done ? CUDA_ERROR_NOT_READY : health();
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    const auto held = lock();
    for (CUevent event : {start, end}) {
        require(checked(__func__, event)->recorded && (event->flags & CU_EVENT_DISABLE_TIMING) == 0, __func__,
                "the event has no time");
        if (!event->recorded->is_done)
            return CUDA_ERROR_NOT_READY;
    }
    return give(milliseconds,
                std::chrono::duration<float, std::milli>(end->recorded->done_at - start->recorded->done_at).count());
}
