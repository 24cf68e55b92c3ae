#include "video/analysis.hpp"

#include "common/smoother.hpp"
#include "common/windows.hpp"
#include "fft/log.hpp"
#include "video/cpu/cpu_backend.hpp"
#include "video/half_plane.hpp"

#include <algorithm>
#include <utility>

namespace kfft::detail::video {
namespace {

bool may_fall_back(const analysis::setup& wanted) {
    return wanted.may_fall_back && wanted.settings.backend.kind == backend_kind::automatic;
}

chosen_backend cpu_for(const analysis::setup& wanted) {
    return {open_cpu_backend(backend_kind::automatic, wanted.settings.backend.threads)};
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

bool has_device_targets(const chosen_backend& backend, const analysis::setup& wanted) {
    return backend.takes_device_memory && (wanted.context.takes_results || wanted.given_backend);
}

unsigned slots_for(const chosen_backend& backend, const analysis::setup& wanted, const readout& result) {
    const bool overlaps = backend.opened->is_device() && !result.makes_round_trips(has_device_targets(backend, wanted));
    return overlaps ? wanted.settings.frames_in_flight : 1;
}

void prepare(readout& result, const workplace& place) {
    result.prepare(place);
    place.spectrum.try_prepared(place.backend, place.has_device_targets);
}

bool have_same_power(const analysis::setup& first, const analysis::setup& second) {
    video_format pixels = first.format;
    pixels.is_still = second.format.is_still;
    return pixels == second.format && first.settings.weighting == second.settings.weighting &&
           (first.settings.smoothing > 0) == (second.settings.smoothing > 0);
}

}  // namespace

analysis::analysis(const setup& wanted, std::unique_ptr<readout> result) : setup_(wanted), readout_(std::move(result)) {
    engine_ = engine_for(wanted, *readout_);
    pending_.reserve(wanted.settings.frames_in_flight);
}

analysis::engine analysis::make_engine(chosen_backend backend, const setup& wanted, readout& result) {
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

analysis::engine analysis::engine_for(const setup& wanted, readout& result) {
    check_format(wanted.format);
    check_memory(wanted.settings, wanted.format);
    backend_search search(wanted.settings.backend, wanted.format, wanted.context, wanted.given_backend);
    for (std::string causes;;) {
        try {
            engine made = make_engine(search.next(), wanted, result);
            if (!causes.empty())
                warnings_.push_back(fallback_warning(causes, made.backend));
            return made;
        } catch (const backend_error& failure) {
            if (!may_fall_back(wanted) || !search.give_up_on_last())
                throw;
            causes += cause_of(failure);
        }
    }
}

bool analysis::can_keep_engine(const setup& next, const readout& result) const {
    const backend_part& before = setup_.settings.backend;
    const backend_part& after = next.settings.backend;
    return engine_.spectrum && have_same_power(setup_, next) && before.kind == after.kind &&
           before.device == after.device && setup_.context.handle == next.context.handle &&
           setup_.given_backend == next.given_backend && engine_.slots == slots_for(engine_.backend, next, result) &&
           (engine_.backend.opened->is_device() || before.threads == after.threads);
}

bool analysis::adapt(const setup& next) {
    if (!can_keep_engine(next, *readout_))
        return false;
    setup_ = next;
    return true;
}

void analysis::reconfigure(const setup& next, std::unique_ptr<readout> result) {
    if (!pending_.empty())
        throw settings_error("the options cannot change while frames are pending; receive them first");
    pending_.reserve(next.settings.frames_in_flight);
    if (can_keep_engine(next, *result)) {
        check_memory(next.settings, next.format);
        try {
            prepare(*result, {*engine_.backend.opened, *engine_.spectrum, engine_.slots,
                              has_device_targets(engine_.backend, next)});
        } catch (const backend_error& failure) {
            engine_.spectrum.reset();
            setup_ = next;
            readout_ = std::move(result);
            return fall_back(failure);
        }
    } else {
        engine made = engine_for(next, *result);
        const bool carries_on = has_earlier_ && next.settings.smoothing > 0 && have_same_power(setup_, next);
        if (!carries_on)
            carried_power_.clear();
        else if (carried_power_.empty())
            carried_power_ = smoothed_power();
        has_earlier_ = !carried_power_.empty();
        engine_ = std::move(made);
    }
    setup_ = next;
    readout_ = std::move(result);
}

/// The half plane, or nothing if the spectrum has failed. It spoils what the readout has prepared.
std::vector<float> analysis::smoothed_power() {
    if (!engine_.spectrum)
        return {};
    const half_plane plane{setup_.format.width, setup_.format.height};
    std::vector<float> centred(plane.width * plane.height);
    try {
        engine_.spectrum->prepare_numbers(unit::power);
        engine_.spectrum->present_numbers(
            rows::on_host(centred.data(), static_cast<std::ptrdiff_t>(plane.width * sizeof(float))));
        engine_.spectrum->wait(engine_.spectrum->submit());
    } catch (const backend_error& failure) {
        log_line(log_level::info, std::string("the smoothing starts again, because ") + failure.what());
        return {};
    }
    std::vector<float> half(plane.size());
    for (std::size_t y = 0; y < plane.height; ++y) {
        float* row = &half[y * plane.columns];
        const float* left = &centred[plane.left_target(y) * plane.width];
        std::reverse_copy(left, left + plane.width / 2, row + 1);
        std::copy_n(&centred[plane.right_target(y) * plane.width + plane.width / 2], plane.width - plane.width / 2,
                    row);
    }
    return half;
}

void analysis::send(const source_frame& frame, rows target, double elapsed) {
    if (!engine_.spectrum)
        throw backend_error(failure_);
    if (pending_.size() >= engine_.room)
        throw settings_error("there is no room for another frame; receive one whenever more than delay() are pending");
    const double keep = std::exchange(has_earlier_, true) ? decay(elapsed, setup_.settings.smoothing) : 0;
    pending_.push_back({frame, target, elapsed, static_cast<float>(keep)});
    try {
        start(pending_.back());
    } catch (const backend_error& failure) {
        fall_back(failure);
    }
}

void analysis::start(job& next) {
    spectrum& frame = *engine_.spectrum;
    if (!carried_power_.empty()) {
        frame.restore_power(carried_power_.data());
        frame.wait(frame.submit());
        carried_power_ = std::vector<float>();
    }
    next.slot = started_++ % engine_.slots;
    frame.forward(next.frame, next.keep);
    readout_->start(frame, next.target, next.slot);
    next.done = frame.submit();
    if (!engine_.backend.opened->is_device())
        finish(next);
}

void analysis::finish(job& started) {
    if (started.done == 0)
        return;
    engine_.spectrum->wait(std::exchange(started.done, 0));
    readout_->advance(started.elapsed);
    readout_->finish(*engine_.spectrum, started.target, started.slot);
    if (const rows& target = started.target; target.taker != nullptr && !readout_->serves_takers())
        (*target.taker)(target.row<void>(0), static_cast<std::size_t>(target.stride), 0, readout_->shape().rows);
}

void analysis::receive() {
    if (pending_.empty())
        throw settings_error("no frame is pending; send one first");
    try {
        finish(pending_.front());
    } catch (const backend_error& failure) {
        fall_back(failure);
    }
    pending_.erase(pending_.begin());
}

void analysis::fall_back(const backend_error& failure) {
    engine_.spectrum.reset();
    failure_ = failure.what();
    std::vector<job> unfinished = std::exchange(pending_, {});
    if (!may_fall_back(setup_) || !engine_.backend.opened->is_device())
        throw;
    // Another device would hold the stream up while its kernels are built, so that waits for the next stream.
    remember_failure(setup_.settings.backend, engine_.backend.opened->description());
    const unsigned room = engine_.room;
    engine_ = make_engine(cpu_for(setup_), setup_, *readout_);
    engine_.room = room;
    warnings_.push_back(fallback_warning(cause_of(failure), engine_.backend));

    const auto is_on_device = [](const job& each) {
        return each.frame[0].memory == memory_kind::device || each.target.memory == memory_kind::device;
    };
    if (std::any_of(unfinished.begin(), unfinished.end(), is_on_device)) {
        has_earlier_ = false;
        throw;
    }
    // The smoothed power went with the device, so it starts again from the oldest of these.
    has_earlier_ = !unfinished.empty();
    if (has_earlier_ && carried_power_.empty())
        unfinished.front().keep = 0;
    for (job& each : unfinished)
        start(each);
    pending_ = std::move(unfinished);
}

void analysis::flush() noexcept {
    try {
        while (!pending_.empty())
            receive();
    } catch (const std::exception&) {
        // The spectrum is gone with its work, and the next frame reports why.
        pending_.clear();
    }
    reset();
}

void analysis::warn_once(const std::string& text) {
    if (warned_of_.insert(text).second)
        warnings_.push_back(text);
}

std::optional<std::string> analysis::take_warning() {
    if (warnings_.empty())
        return std::nullopt;
    std::string newest = std::move(warnings_.back());
    warnings_.pop_back();
    return newest;
}

}  // namespace kfft::detail::video
