#include <kfft/video_stream.hpp>

#include "video/analysis.hpp"

#include <kfft/error.hpp>

#include <algorithm>

namespace kfft {
namespace {

using namespace detail::video;

rows rows_at(const void* first, std::size_t stride, memory_place place, bool may_be_on_device) {
    if (place != memory_place::host && !(place == memory_place::cuda && may_be_on_device))
        throw settings_error("this stream takes only host memory there; see cuda_context and uses_cuda_memory()");
    rows found = rows::on_host(first, static_cast<std::ptrdiff_t>(stride));
    found.memory = place == memory_place::host ? memory_kind::host : memory_kind::device;
    return found;
}

source_frame source_of(const video_frame& frame, const video_format& format, memory_place place,
                       bool may_be_on_device) {
    source_frame source;
    for (unsigned i = 0; i < format.component_count; ++i) {
        const auto [first, stride] = frame.components[i];
        const std::size_t distance = std::min(stride, 0 - stride);
        if (first == nullptr || distance < (format.width - 1) * format.components[i].step + format.word_bytes)
            throw settings_error("component " + std::to_string(i) +
                                 " has no pixels, or a stride that is shorter than a row");
        source[i] = rows_at(first, stride, place, may_be_on_device);
    }
    return source;
}

rows target_of(video_target target, result_shape shape, bool may_be_on_device) {
    if (shape.rows == 0)
        return {};
    rows found = rows_at(target.first, target.stride != 0 ? target.stride : shape.row_bytes, target.place,
                         may_be_on_device && target.taker == nullptr);
    found.taker = target.taker;
    if (found.first == 0 || found.first % 4 != 0 || found.stride % 4 != 0 ||
        found.stride < static_cast<std::ptrdiff_t>(shape.row_bytes))
        throw settings_error("the target needs memory that is aligned to 4 bytes, with a stride of at least " +
                             std::to_string(shape.row_bytes) + " bytes that is a multiple of 4");
    return found;
}

std::unique_ptr<readout> numbers_for(const analysis::setup& wanted) {
    return std::make_unique<numbers_readout>(wanted.settings.unit, wanted.format);
}

std::unique_ptr<analysis> analysis_for(const analysis::setup& wanted) {
    return with_frame_memory(wanted.format, [&] { return std::make_unique<analysis>(wanted, numbers_for(wanted)); });
}

}  // namespace

video_stream::video_stream(std::unique_ptr<detail::video::analysis> made) : analysis_(std::move(made)) {}
video_stream::video_stream(video_stream&&) noexcept = default;
video_stream& video_stream::operator=(video_stream&&) noexcept = default;
video_stream::~video_stream() = default;

void video_stream::send(const video_frame& frame, video_target target, double elapsed, memory_place frame_place) {
    if (!(elapsed >= 0))
        throw settings_error("the time since the frame before is negative or not a number");
    const auto& setup = analysis_->current();
    analysis_->send(source_of(frame, setup.format, frame_place, uses_cuda_memory()),
                    target_of(target, analysis_->shape(), uses_cuda_memory() && setup.context.takes_results), elapsed);
}

void video_stream::receive() {
    analysis_->receive();
}

void video_stream::process(const video_frame& frame, video_target target, double elapsed) {
    while (pending() > delay())
        receive();
    send(frame, target, elapsed);
    while (pending() > 0)
        receive();
}

std::size_t video_stream::pending() const {
    return analysis_->pending();
}

std::size_t video_stream::delay() const {
    return analysis_->delay();
}

void video_stream::reset() {
    analysis_->reset();
}

void video_stream::flush() noexcept {
    analysis_->flush();
}

std::size_t video_stream::result_rows() const {
    return analysis_->shape().rows;
}

std::size_t video_stream::result_row_bytes() const {
    return analysis_->shape().row_bytes;
}

bool video_stream::uses_cuda_memory() const {
    return analysis_->active().takes_device_memory;
}

pinned_allocator video_stream::pinned_memory() const {
    if (!analysis_->active().opened->is_device())
        return {};
    return [owner = analysis_->active().opened](std::size_t bytes) -> std::shared_ptr<void> {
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
    return analysis_->active().opened->description();
}

std::optional<std::string> video_stream::take_warning() {
    return analysis_->take_warning();
}

video_numbers::video_numbers(const option_set& options, const video_format& format, const cuda_context& context)
    : video_stream(analysis_for({settings::of(options), format, context})) {}

void video_numbers::reconfigure(const option_set& options, const video_format& format, const cuda_context& context) {
    const detail::video::analysis::setup wanted{settings::of(options), format, context};
    with_frame_memory(format, [&] { analysis().reconfigure(wanted, numbers_for(wanted)); });
}

}  // namespace kfft
