#include "gst/tool/files/batch.hpp"

#include "gst/tool/files/console.hpp"
#include "gst/tool/files/output_file.hpp"

#include <kfft/error.hpp>

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace kfft::tool {
namespace {

/// Lets jobs print in the order of their numbers, in bounded memory.
class ordered_printer {
public:
    void add(std::size_t number, const std::string& heading, std::string_view rows) {
        std::unique_lock lock(mutex_);
        has_turned_.wait(lock, [&] { return number == turn_ || held_bytes_ < most_held; });
        held_[number].heading = heading;
        held_[number].rows += rows;
        held_bytes_ += rows.size();
        print_what_is_due();
    }

    void end(std::size_t number) {
        const std::lock_guard lock(mutex_);
        held_[number].has_ended = true;
        print_what_is_due();
    }

    /// Whether standard output has failed, which was then reported.
    [[nodiscard]] bool has_failed() const { return has_failed_; }

private:
    struct held_text {
        std::string heading;
        std::string rows;
        bool has_ended = false;
    };
    static constexpr std::size_t most_held = 8 << 20;

    void print_what_is_due() {
        for (auto due = held_.find(turn_); due != held_.end(); due = held_.find(turn_)) {
            const held_text& text = due->second;
            try {
                if (!text.rows.empty() && !has_failed_)
                    print(std::exchange(heading_, text.heading) == text.heading ? text.rows : text.heading + text.rows);
            } catch (const file_error& problem) {
                has_failed_ = true;
                tell(problem.what());
            }
            held_bytes_ -= text.rows.size();
            turn_ += text.has_ended ? 1 : 0;
            held_.erase(due);
        }
        has_turned_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable has_turned_;
    std::map<std::size_t, held_text> held_;
    std::size_t held_bytes_ = 0;
    std::size_t turn_ = 0;
    std::string heading_;
    std::atomic<bool> has_failed_ = false;
};

struct batch {
    std::vector<task> tasks;
    /// Progress is counted in the inputs' bytes.
    double total_bytes = 1;
    unsigned cores_for_each = 1;
    std::atomic<std::int64_t> done_bytes = 0;
    std::atomic<std::size_t> started = 0;
    std::atomic<std::size_t> finished = 0;
    std::atomic<std::size_t> failed = 0;
    std::atomic<std::size_t> wrongly_called = 0;
    ordered_printer printer;
};

class batch_job final : public job {
public:
    batch_job(const request& call, batch& all, std::size_t number)
        : job(call, all.tasks[number]), all_(all), number_(number) {
        cores = all.cores_for_each;
    }

    void report(double fraction) override {
        const auto bytes = static_cast<std::int64_t>(std::clamp(fraction, 0.0, 1.0) * double(file.bytes));
        const std::int64_t done = all_.done_bytes += bytes - done_bytes_.exchange(bytes);
        const std::size_t count = all_.tasks.size();
        show_progress(double(done) / all_.total_bytes,
                      count == 1 ? "" : std::to_string(all_.finished) + " of " + std::to_string(count) + " files");
    }

    void print_rows(const std::string& heading, std::string_view rows) override {
        all_.printer.add(number_, heading, rows);
    }

private:
    batch& all_;
    std::size_t number_;
    std::atomic<std::int64_t> done_bytes_ = 0;
};

void work_through(const request& asked, batch& all, const std::function<void(job&)>& work) {
    for (std::size_t number = 0; !all.printer.has_failed() && (number = all.started++) < all.tasks.size();) {
        batch_job one(asked, all, number);
        try {
            if (!one.file.obstacle.empty())
                throw file_error(one.file.obstacle);
            require_free(one.file.output, asked.force);
            work(one);
        } catch (...) {
            ++all.failed;
            all.wrongly_called += report_failure(one.file.input) == 2 ? 1 : 0;
        }
        ++all.finished;
        one.report(1);
        all.printer.end(number);
    }
}

}  // namespace

unsigned core_count() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

void job::warn(const std::string& text) const {
    tell(file.input + ": warning: " + text);
}

void job::tell_backend(const std::string& name) const {
    if (asked.is_verbose)
        tell((file.output.empty() ? file.input : file.output) + ": made by " + name);
}

void job::print_rows(const std::string&, std::string_view rows) {
    print(rows);
}

int run_batch(const request& asked, const std::function<void(job&)>& work) {
    batch all;
    all.tasks = plan_tasks(asked);
    for (const task& one : all.tasks)
        all.total_bytes += double(one.bytes);

    std::vector<std::thread> helpers;
    const std::size_t workers = std::min<std::size_t>(asked.jobs != 0 ? asked.jobs : core_count(), all.tasks.size());
    all.cores_for_each = std::max<unsigned>(1, core_count() / workers);
    try {
        while (helpers.size() + 1 < workers)
            helpers.emplace_back([&] { work_through(asked, all, work); });
    } catch (const std::system_error&) {
        tell("warning: only " + std::to_string(helpers.size() + 1) + " jobs could start");
    }
    work_through(asked, all, work);
    for (std::thread& helper : helpers)
        helper.join();
    end_progress();

    if (all.failed != 0 && all.tasks.size() > 1)
        tell(std::to_string(all.failed) + " of " + std::to_string(all.tasks.size()) + " files failed");
    // Options can suit one file and not another. Only if they suit none was the call wrong.
    if (all.wrongly_called == all.tasks.size())
        return 2;
    return all.failed != 0 || all.printer.has_failed() ? 1 : 0;
}

int report_failure(const std::string& subject) {
    const std::string start = subject.empty() ? "" : subject + ": ";
    try {
        throw;
    } catch (const std::bad_alloc&) {
        tell(start + "out of memory; lower --jobs or --size");
        return 1;
    } catch (const std::exception& problem) {
        tell(start + problem.what());
        const auto* own = dynamic_cast<const error*>(&problem);
        const bool is_settings = own != nullptr && own->kind() == error_kind::settings;
        return is_settings || dynamic_cast<const usage_error*>(&problem) != nullptr ? 2 : 1;
    }
}

}  // namespace kfft::tool
