#include "gst/gl/pass_plan.hpp"

#include <limits>
#include <map>

namespace kfft::gl {
namespace {

/// From about here on, one pass reads more than all of a convolution's passes do.
constexpr int most_gathers = 43;

int without_factors_up_to(int points, int limit) {
    for (int factor = 2; factor <= limit; ++factor)
        while (points % factor == 0)
            points /= factor;
    return points;
}

int length_for(int points) {
    if (without_factors_up_to(points, most_gathers) == 1)
        return points;
    int length = 2 * points - 1;
    while (5 % without_factors_up_to(length, 3) != 0)
        ++length;
    return length;
}

/// Finds the passes that move the fewest texels.
class planner {
public:
    struct choice {
        double cost = std::numeric_limits<double>::infinity();
        pass_shape next;
    };

    planner(int length, int fewest_outputs, int most_outputs)
        : length_(length), fewest_outputs_(fewest_outputs), most_outputs_(most_outputs) {}

    /// For the part of the length that earlier passes have left.
    choice best(int rest) {
        if (const auto known = known_.find(rest); known != known_.end())
            return known->second;
        choice found;
        for (int outputs = most_outputs_; outputs >= fewest_outputs_; --outputs)
            for (int gathers = outputs == 1 ? 2 : 1; gathers <= most_gathers; ++gathers)
                if (rest % (gathers * outputs) == 0) {
                    const double cost = cost_of({gathers, outputs}, rest) + best(rest / (gathers * outputs)).cost;
                    if (cost < found.cost)
                        found = {cost, {gathers, outputs}};
                }
        return known_[rest] = found;
    }

private:
    /// In fetches for each texel written. The first pass converts its input, which takes more of them. A pass in itself
    /// costs its writes and the drain of the GPU before the next, and few outputs make many fragments.
    [[nodiscard]] double cost_of(pass_shape pass, int rest) const {
        return pass.gathers * (rest == length_ ? 5 : 1.5) + 4 + 1.0 / pass.outputs;
    }

    int length_;
    int fewest_outputs_;
    int most_outputs_;
    std::map<int, choice> known_{{1, {0, {}}}};
};

}  // namespace

pass_plan::pass_plan(int points, int most_outputs) : length(length_for(points)), convolves(length != points) {
    // With two outputs or more, a convolution's textures are no longer than the next power of two above the line.
    planner search(length, convolves ? 2 : 1, most_outputs);
    for (int rest = length; rest > 1 || passes.empty(); rest /= passes.back().gathers * passes.back().outputs)
        passes.push_back(search.best(rest).next);
}

}  // namespace kfft::gl
