// All that is the same on every backend: the window, the smoothing, the frames in flight and the fallback.
#include "video/stream_setup.hpp"

#include "common/smoother.hpp"
#include "common/windows.hpp"
#include "fft/log.hpp"
#include "video/backend_choice.hpp"
#include "video/cpu/cpu_backend.hpp"

#include <algorithm>
#include <utility>

namespace kfft {

using namespace detail;
using namespace detail::video;

namespace {

/// A spectrum with what it runs on.
struct engine {
    chosen_backend backend;
    /// Null once it has failed.
    std::unique_ptr<video::spectrum> spectrum;
    unsigned slots = 1;
    /// How many frames may be pending. A fallback leaves it as it was, since the caller counts on it.
    unsigned room = 1;
};

struct job {
    source_frame frame;
    rows target;
    double elapsed = 0;
    /// The share of the earlier power that this frame keeps.
    float keep = 0;
    unsigned slot = 0;
    /// 0 once the target is written.
    fence done = 0;
};

rows rows_at(const void* first, std::ptrdiff_t stride, memory_place place, bool may_be_on_device) {
    if (place != memory_place::host && !(place == memory_place::cuda && may_be_on_device))
        throw settings_error("this stream takes only host memory there; see cuda_context and uses_cuda_memory()");
    rows found = rows::on_host(first, stride);
    found.memory = place == memory_place::host ? memory_kind::host : memory_kind::device;
    return found;
}

source_frame source_of(const video_frame& frame, const video_format& format, memory_place place,
                       bool may_be_on_device) {
    source_frame source;
    for (unsigned i = 0; i < format.component_count; ++i) {
        const auto [first, stride] = frame.components[i];
        const auto row_bytes = std::ptrdiff_t((format.width - 1) * format.components[i].step + format.word_bytes);
        if (first == nullptr || (stride < row_bytes && stride > -row_bytes))
            throw settings_error("component " + std::to_string(i) +
                                 " has no pixels, or a stride that is shorter than a row");
        source[i] = rows_at(first, stride, place, may_be_on_device);
    }
    return source;
}

rows target_of(video_target target, result_shape shape, bool may_be_on_device) {
    if (shape.rows == 0)
        return {};
    rows found =
        rows_at(target.first, static_cast<std::ptrdiff_t>(target.stride != 0 ? target.stride : shape.row_bytes),
                target.place, may_be_on_device && target.taker == nullptr);
    found.taker = target.taker;
    if (found.first == 0 || found.first % 4 != 0 || found.stride % 4 != 0 ||
        found.stride < static_cast<std::ptrdiff_t>(shape.row_bytes))
        throw settings_error("the target needs memory that is aligned to 4 bytes, with a stride of at least " +
                             std::to_string(shape.row_bytes) + " bytes that is a multiple of 4");
    return found;
}

bool may_fall_back(const stream_setup& wanted) {
    return wanted.may_fall_back && wanted.settings.backend.kind == backend_kind::automatic;
}

/// A compiler's log, which follows the first line, goes to kfft's own.
std::string cause_of(const backend_error& failure) {
    constexpr std::size_t longest = 300;
    const std::string whole = failure.what();
    log_line(log_level::info, whole);
    return whole.substr(0, std::min(whole.find('\n'), longest)) + "; ";
}

std::string fallback_warning(const std::string& causes, const chosen_backend& next) {
    return causes + "carrying on with " + next.opened->description();
}

bool has_device_targets(const chosen_backend& backend, const stream_setup& wanted) {
    return backend.takes_device_memory && (wanted.context.takes_results || wanted.given_backend);
}

unsigned slots_for(const chosen_backend& backend, const stream_setup& wanted, const readout& result) {
    const bool overlaps = backend.opened->is_device() && !result.makes_round_trips(has_device_targets(backend, wanted));
    return overlaps ? wanted.settings.frames_in_flight : 1;
}

void prepare(readout& result, const workplace& place) {
    result.prepare(place);
    place.spectrum.try_prepared(place.backend, place.has_device_targets);
}

bool have_same_power(const stream_setup& first, const stream_setup& second) {
    video_format pixels = first.format;
    pixels.is_still = second.format.is_still;
    return pixels == second.format && first.settings.weighting == second.settings.weighting &&
           (first.settings.smoothing > 0) == (second.settings.smoothing > 0);
}

engine make_engine(chosen_backend backend, const stream_setup& wanted, readout& result) {
    const weighting& how = wanted.settings.weighting;
    const window_function across(how.window.shape, wanted.format.width, how.window.kaiser_beta);
    const window_function down(how.window.shape, wanted.format.height, how.window.kaiser_beta);
    const auto column_weights = across.scaled(across.gain(how.normalization) * down.gain(how.normalization));
    const auto row_weights = down.scaled(1);
    const unsigned slots = slots_for(backend, wanted, result);
    auto made = backend.opened->make_spectrum({.format = wanted.format,
                                               .column_weights = column_weights,
                                               .row_weights = row_weights,
                                               .remove_mean = how.remove_mean,
                                               .smoothed = wanted.settings.smoothing > 0,
                                               .measures_luma = result.measures_luma(),
                                               .frames_in_flight = slots});
    prepare(result, {*backend.opened, *made, slots, has_device_targets(backend, wanted)});
    return {std::move(backend), std::move(made), slots, slots};
}

}  // namespace

struct video_stream::state {
    [[nodiscard]] engine engine_for(const stream_setup&, readout&);
    [[nodiscard]] bool can_keep_engine(const stream_setup& next, const readout&) const;
    void move_to(engine made, const stream_setup& next);
    void start(job&);
    void finish(job&);
    /// Called while `failure` is being handled. Moves to the CPU and does the pending frames there, or rethrows.
    void fall_back(const backend_error& failure);

    stream_setup setup;
    /// The spectrum goes first, since its work may use the readout's memory.
    std::unique_ptr<readout> result;
    engine active;
    /// The oldest comes first.
    std::vector<job> pending;
    std::size_t started_count = 0;
    bool has_earlier = false;
    /// Smoothed power on its way from one spectrum to the next.
    std::vector<float> carried_power;
    std::string last_failure;
    warning_list warnings;
};

engine video_stream::state::engine_for(const stream_setup& wanted, readout& next_result) {
    backend_search search(wanted.settings.backend, wanted.format, wanted.context, wanted.given_backend);
    for (std::string causes;;) {
        try {
            engine made = make_engine(search.next(), wanted, next_result);
            if (!causes.empty())
                warnings.add(fallback_warning(causes, made.backend));
            return made;
        } catch (const backend_error& failure) {
            if (!may_fall_back(wanted) || !search.give_up_on_last())
                throw;
            causes += cause_of(failure);
        }
    }
}

bool video_stream::state::can_keep_engine(const stream_setup& next, const readout& next_result) const {
    const backend_part& before = setup.settings.backend;
    const backend_part& after = next.settings.backend;
    return active.spectrum && have_same_power(setup, next) && before.kind == after.kind &&
           before.device == after.device && setup.context.handle == next.context.handle &&
           setup.given_backend == next.given_backend && active.slots == slots_for(active.backend, next, next_result) &&
           (active.backend.opened->is_device() || before.threads == after.threads);
}

void video_stream::state::move_to(engine made, const stream_setup& next) {
    if (!has_earlier || next.settings.smoothing == 0 || !have_same_power(setup, next)) {
        carried_power.clear();
    } else if (carried_power.empty() && active.spectrum) {
        try {
            carried_power = active.spectrum->smoothed_power();
        } catch (const backend_error& failure) {
            log_line(log_level::info, std::string("the smoothing starts again, because ") + failure.what());
        }
    }
    has_earlier = !carried_power.empty();
    active = std::move(made);
}

void video_stream::state::start(job& next) {
    spectrum& frame = *active.spectrum;
    if (!carried_power.empty()) {
        frame.restore_power(carried_power.data());
        frame.wait(frame.submit());
        carried_power = std::vector<float>();
    }
    next.slot = started_count++ % active.slots;
    frame.forward(next.frame, next.keep);
    result->start(frame, next.target, next.slot);
    next.done = frame.submit();
    if (!active.backend.opened->is_device())
        finish(next);
}

void video_stream::state::finish(job& started) {
    if (started.done == 0)
        return;
    active.spectrum->wait(std::exchange(started.done, 0));
    result->advance(started.elapsed);
    result->finish(*active.spectrum, started.target, started.slot);
    if (const rows& target = started.target; target.taker != nullptr && !result->serves_takers())
        (*target.taker)(target.row<void>(0), static_cast<std::size_t>(target.stride), 0, result->shape().rows);
}

void video_stream::state::fall_back(const backend_error& failure) {
    active.spectrum.reset();
    last_failure = failure.what();
    std::vector<job> unfinished = std::exchange(pending, {});
    if (!may_fall_back(setup) || !active.backend.opened->is_device())
        throw;
    // Another device would hold the stream up while its kernels are built, so that waits for the next stream.
    remember_failure(setup.settings.backend, active.backend.opened->description());
    const unsigned room = active.room;
    active = make_engine({open_cpu_backend(backend_kind::automatic, setup.settings.backend.threads)}, setup, *result);
    active.room = room;
    warnings.add(fallback_warning(cause_of(failure), active.backend));

    const auto is_on_device = [](const job& each) {
        return each.frame[0].memory == memory_kind::device || each.target.memory == memory_kind::device;
    };
    if (std::any_of(unfinished.begin(), unfinished.end(), is_on_device)) {
        has_earlier = false;
        throw;
    }
    // The smoothed power went with the device, so it starts again from the oldest of these.
    has_earlier = !unfinished.empty();
    if (has_earlier && carried_power.empty())
        unfinished.front().keep = 0;
    for (job& each : unfinished)
        start(each);
    pending = std::move(unfinished);
}

video_stream::video_stream() : state_(std::make_unique<state>()) {
    state_->warnings = warnings();
}

video_stream::video_stream(video_stream&&) noexcept = default;
video_stream& video_stream::operator=(video_stream&&) noexcept = default;
video_stream::~video_stream() = default;

void video_stream::configure(const stream_setup& next, std::unique_ptr<readout> result) {
    state& self = *state_;
    if (!self.pending.empty())
        throw settings_error("the options cannot change while frames are pending; receive them first");
    check_format(next.format);
    check_memory(next.settings, next.format);
    self.pending.reserve(next.settings.frames_in_flight);
    if (self.can_keep_engine(next, *result)) {
        const engine& kept = self.active;
        try {
            prepare(*result,
                    {*kept.backend.opened, *kept.spectrum, kept.slots, has_device_targets(kept.backend, next)});
        } catch (const backend_error& failure) {
            self.active.spectrum.reset();
            self.setup = next;
            self.result = std::move(result);
            return self.fall_back(failure);
        }
    } else {
        self.move_to(self.engine_for(next, *result), next);
    }
    self.setup = next;
    self.result = std::move(result);
}

bool video_stream::adapt(const stream_setup& next) {
    if (!state_->result || !state_->can_keep_engine(next, *state_->result))
        return false;
    state_->setup = next;
    return true;
}

void video_stream::send(const video_frame& frame, video_target target, double elapsed, memory_place frame_place) {
    if (!(elapsed >= 0))
        throw settings_error("the time since the frame before is negative or not a number");
    const stream_setup& setup = state_->setup;
    const source_frame source =
        source_of(frame, setup.format, frame_place, uses_cuda_memory() && !setup.format.has_floats);
    check_floats(frame, setup.format);
    send_rows(source, target_of(target, state_->result->shape(), uses_cuda_memory() && setup.context.takes_results),
              elapsed);
}

void video_stream::send_rows(const source_frame& frame, const rows& target, double elapsed) {
    state& self = *state_;
    if (!self.active.spectrum)
        throw backend_error(self.last_failure);
    if (self.pending.size() >= self.active.room)
        throw settings_error("there is no room for another frame; receive one whenever more than delay() are pending");
    const double keep = std::exchange(self.has_earlier, true) ? decay(elapsed, self.setup.settings.smoothing) : 0;
    self.pending.push_back({frame, target, elapsed, static_cast<float>(keep)});
    try {
        self.start(self.pending.back());
    } catch (const backend_error& failure) {
        self.fall_back(failure);
    }
}

void video_stream::receive() {
    state& self = *state_;
    if (self.pending.empty())
        throw settings_error("no frame is pending; send one first");
    try {
        self.finish(self.pending.front());
    } catch (const backend_error& failure) {
        self.fall_back(failure);
    }
    self.pending.erase(self.pending.begin());
}

void video_stream::process(const video_frame& frame, video_target target, double elapsed) {
    while (pending() > delay())
        receive();
    send(frame, target, elapsed);
    while (pending() > 0)
        receive();
}

std::size_t video_stream::pending() const {
    return state_->pending.size();
}

std::size_t video_stream::delay() const {
    return state_->active.slots - 1;
}

void video_stream::reset() {
    state_->has_earlier = false;
}

void video_stream::flush() noexcept {
    try {
        while (pending() > 0)
            receive();
    } catch (const std::exception&) {
        // The spectrum is gone with its work, and the next frame reports why.
        state_->pending.clear();
    }
    reset();
}

readout* video_stream::result() const {
    return state_->result.get();
}

std::size_t video_stream::result_rows() const {
    return result()->shape().rows;
}

std::size_t video_stream::result_row_bytes() const {
    return result()->shape().row_bytes;
}

bool video_stream::uses_cuda_memory() const {
    return state_->active.backend.takes_device_memory;
}

pinned_allocator video_stream::pinned_memory() const {
    if (!state_->active.backend.opened->is_device())
        return {};
    return [owner = state_->active.backend.opened](std::size_t bytes) -> std::shared_ptr<void> {
        try {
            const std::shared_ptr<memory_block> block = owner->allocate(memory_kind::host, bytes);
            return block ? std::shared_ptr<void>(block, block->as_rows(0).row<void>(0)) : nullptr;
        } catch (const backend_error&) {
            // A lost device shows at the next frame, and plain memory serves until then.
            return nullptr;
        }
    };
}

std::string video_stream::active_backend() const {
    return state_->active.backend.opened->description();
}

option_set video_numbers::resolve(const option_set& options, const video_format& format) {
    const auto chosen = settings::of(options);
    check_format(format);
    check_memory(chosen, format, static_cast<double>(sizeof(float) * format.width * format.height),
                 "a buffer of numbers for ");
    const auto& [window, normalization, remove_mean] = chosen.weighting;
    return {{opt::unit, chosen.unit},
            {opt::normalization, normalization},
            {opt::window, window.shape},
            {opt::kaiser_beta, window.kaiser_beta},
            {opt::detrend, remove_mean ? detrend::mean : detrend::none}};
}

void video_numbers::reconfigure(const option_set& options, const video_format& format, const cuda_context& context) {
    const stream_setup wanted{settings::of(options), format, context};
    with_frame_memory(format,
                      [&] { configure(wanted, std::make_unique<numbers_readout>(wanted.settings.unit, format)); });
}

}  // namespace kfft
