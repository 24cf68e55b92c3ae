#include "audio/steps/feature_steps.hpp"

#include <algorithm>

namespace kfft::detail {

feature_steps::feature_steps(const numbers_plan& plan)
    : clamp(plan.packet.clamp_depth, plan.spectra.layout), statistics(plan.packet.norm, plan.frame_size()),
      bands_(plan.spectra.layout.frequencies.size()), row_size_(plan.frequencies.size()) {
    if (plan.cepstral.changes_frames())
        cepstrum_.emplace(plan.cepstral, bands_);
}

void feature_steps::write(const level_frames& frames, float* out, checkpoint& progress) {
    clamp.apply(frames.levels);
    if (!cepstrum_) {
        if (out != frames.levels.data())
            std::copy(frames.levels.begin(), frames.levels.end(), out);
        return;
    }
    for (std::size_t row = 0; row * bands_ < frames.levels.size() && !progress.stopped(); ++row) {
        cepstrum_->apply(frames.levels.subspan(row * bands_, bands_),
                         frames.energies.empty() ? 0 : frames.energies[row], out + row * row_size_);
        progress.pass(cepstrum_->work());
    }
}

void feature_steps::reset() {
    clamp.reset();
    statistics.reset();
}

}  // namespace kfft::detail
