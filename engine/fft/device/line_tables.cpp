#include "fft/device/line_tables.hpp"

#include "fft/device/jobs.hpp"
#include "fft/provider.hpp"
#include "fft/roots.hpp"

#include <algorithm>
#include <numeric>

namespace kfft::detail::gpu {
namespace {

using values = std::vector<std::complex<double>>;

/// The passes that make up n, or none if it has a prime above 7.
std::vector<unsigned> radices_of(std::size_t n) {
    std::vector<unsigned> radices;
    for (const unsigned radix : {8, 4, 2, 7, 5, 3})
        for (; n % radix == 0; n /= radix)
            radices.push_back(radix);
    return n == 1 ? radices : std::vector<unsigned>{};
}

values chirp_of(std::size_t n) {
    const unit_roots roots(2 * n);
    values chirp(n);
    for (std::size_t j = 0; j < n; ++j)
        chirp[j] = roots[j * j];
    return chirp;
}

/// Conjugated and divided by its length, so that a second forward transform ends the convolution.
values chirp_spectrum_of(std::size_t n) {
    const std::size_t length = working_length(n);
    const values chirp = chirp_of(n);
    values spectrum(length);
    for (std::size_t j = 0; j < n; ++j)
        spectrum[j] = spectrum[(length - j) % length] = std::conj(chirp[j]);
    open_provider(backend_kind::automatic, {})
        ->make_complex_double({1, length})
        ->run(spectrum.data(), direction::forward);
    for (auto& bin : spectrum)
        bin = std::conj(bin) / static_cast<double>(length);
    return spectrum;
}

values untangling_twiddles_of(std::size_t n) {
    const unit_roots roots(2 * n);
    values twiddles(n / 2 + 1);
    for (std::size_t k = 0; k < twiddles.size(); ++k)
        twiddles[k] = roots[k];
    return twiddles;
}

/// A buffer cannot be empty.
template <class Value>
std::unique_ptr<buffer> to_device(device& owner, std::vector<Value> table) {
    table.resize(std::max<std::size_t>(table.size(), 1));
    return owner.allocate(table.size() * sizeof(Value), table.data());
}

std::unique_ptr<buffer> to_device(device& owner, precision bits, values table) {
    if (bits == precision::f64)
        return to_device(owner, std::move(table));
    return to_device(owner, std::vector<std::complex<float>>(table.begin(), table.end()));
}

struct recipe_writer {
    std::vector<line_step> steps;
    values table;
    std::vector<unsigned> places;

    void add(unsigned kind, std::size_t length, const values& entries, std::size_t span = 0, unsigned options = 0) {
        steps.push_back({kind, static_cast<unsigned>(length), static_cast<unsigned>(span),
                         static_cast<unsigned>(table.size()), options});
        table.insert(table.end(), entries.begin(), entries.end());
    }

    /// Decimation in frequency: in place, at the price of results in digit-reversed places.
    void add_passes(std::size_t n) {
        const unit_roots roots(n);
        places.assign(1, 0);
        std::size_t block = n;
        for (const unsigned radix : radices_of(n)) {
            const std::size_t span = block / radix;
            values entries;
            for (std::size_t k = 0; k < radix; ++k)
                entries.emplace_back(roots[k * (n / radix)]);
            for (std::size_t k = 1; k < radix; ++k)
                for (std::size_t j = 0; j < span; ++j)
                    entries.emplace_back(roots[j * k * (n / block)]);
            add(radix, n, entries, span, span > 1 ? twiddle_after : 0);

            const std::size_t placed = places.size();
            for (std::size_t k = placed; k < placed * radix; ++k)
                places.push_back(places[k - placed] + static_cast<unsigned>(span));
            block = span;
        }
    }

    /// The second transform is the first run backwards, which takes digit-reversed input and leaves results in order.
    void add_bluestein(std::size_t n) {
        const std::size_t length = working_length(n);
        const values chirp = chirp_of(n);
        add(step_multiply, length, chirp, n);
        const std::size_t first_pass = steps.size();
        add_passes(length);
        const std::vector<line_step> passes(steps.begin() + static_cast<std::ptrdiff_t>(first_pass), steps.end());

        const values spectrum = chirp_spectrum_of(n);
        values reordered(length);
        for (std::size_t k = 0; k < length; ++k)
            reordered[places[k]] = spectrum[k];
        add(step_multiply, length, reordered, length, conjugate_first);

        for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass) {
            steps.push_back(*pass);
            steps.back().options = pass->span > 1 ? twiddle_before : 0;
        }
        add(step_multiply, n, chirp, n, conjugate_first);
        places.resize(n);
        std::iota(places.begin(), places.end(), 0);
    }
};

}  // namespace

std::vector<std::size_t> prime_factors(std::size_t n) {
    std::vector<std::size_t> primes;
    for (std::size_t p = 2; p * p <= n; ++p)
        for (; n % p == 0; n /= p)
            primes.push_back(p);
    if (n > 1)
        primes.push_back(n);
    std::ranges::reverse(primes);
    return primes;
}

std::size_t working_length(std::size_t n) {
    if (n == 1 || !radices_of(n).empty())
        return n;
    // Powers of two with at most two odd radices: never 15% too long, and more exact than many odd passes.
    std::size_t best = SIZE_MAX;
    for (std::size_t length : {1, 3, 5, 7, 9, 15, 21, 25, 35}) {
        while (length < 2 * n - 1)
            length *= 2;
        best = std::min(best, length);
    }
    return best;
}

std::shared_ptr<const line_recipe> line_tables::recipe(precision bits, std::size_t n, line_extra extra) {
    return recipes_.get({bits, n, extra}, [&] {
        recipe_writer writer;
        if (extra == line_extra::tangle)
            writer.add(step_tangle, n, untangling_twiddles_of(n));
        if (extra == line_extra::mirror)
            writer.add(step_mirror, n, {});
        if (working_length(n) == n)
            writer.add_passes(n);
        else
            writer.add_bluestein(n);
        if (extra == line_extra::untangle) {
            writer.add(step_untangle, n, untangling_twiddles_of(n));
            writer.places.push_back(static_cast<unsigned>(n));
        }
        auto made = std::make_shared<line_recipe>();
        made->step_count = static_cast<unsigned>(writer.steps.size());
        made->steps = to_device(owner_, std::move(writer.steps));
        made->table = to_device(owner_, bits, std::move(writer.table));
        made->places = to_device(owner_, std::move(writer.places));
        return made;
    });
}

std::shared_ptr<const buffer> line_tables::pass_twiddles(precision bits, std::size_t n, std::size_t radix) {
    return factors_.get({content::pass_twiddles, bits, n, radix}, [&] {
        const unit_roots roots(n);
        values twiddles(n);
        for (std::size_t p = 0; p < n / radix; ++p)
            for (std::size_t k = 0; k < radix; ++k)
                twiddles[p * radix + k] = roots[p * k];
        return to_device(owner_, bits, std::move(twiddles));
    });
}

std::shared_ptr<const buffer> line_tables::untangling_twiddles(precision bits, std::size_t n) {
    return factors_.get({content::untangling_twiddles, bits, n, 0},
                        [&] { return to_device(owner_, bits, untangling_twiddles_of(n)); });
}

std::shared_ptr<const buffer> line_tables::chirp(precision bits, std::size_t n) {
    return factors_.get({content::chirp, bits, n, 0}, [&] { return to_device(owner_, bits, chirp_of(n)); });
}

std::shared_ptr<const buffer> line_tables::chirp_spectrum(precision bits, std::size_t n) {
    return factors_.get({content::chirp_spectrum, bits, n, 0},
                        [&] { return to_device(owner_, bits, chirp_spectrum_of(n)); });
}

}  // namespace kfft::detail::gpu
