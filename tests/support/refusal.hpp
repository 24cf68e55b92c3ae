#pragma once

#include <kfft/error.hpp>

#include <gtest/gtest.h>

namespace kfft {

/// The text of the error that the work throws, or "accepted".
template <class Error = error, class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const Error& failure) {
        return failure.what();
    }
    return "accepted";
}

template <class Error = error, class Work>
void expect_refusal(const std::string& cause, Work work) {
    const std::string text = refusal_of<Error>(work);
    EXPECT_NE(text.find(cause), std::string::npos) << '"' << text << "\" does not name " << cause;
}

}  // namespace kfft
