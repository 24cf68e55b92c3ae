#pragma once

#include <kfft/kfft.h>

#include <gtest/gtest.h>

#include <memory>
#include <string>

template <class Handle>
using owned = std::unique_ptr<Handle, decltype(&kfft_free)>;

template <class Handle, class... Parameters, class... Arguments>
owned<Handle> make(kfft_status (*create)(Parameters...), Arguments... arguments) {
    Handle* handle = nullptr;
    EXPECT_EQ(create(arguments..., &handle), KFFT_OK) << kfft_error_message();
    return {handle, kfft_free};
}

inline owned<kfft_options> options_of(std::initializer_list<std::pair<const char*, const char*>> entries) {
    auto options = make<kfft_options>(kfft_options_new);
    for (const auto& [name, value] : entries)
        EXPECT_EQ(kfft_options_set(options.get(), name, value), KFFT_OK) << kfft_error_message();
    return options;
}

inline bool says(const char* words) {
    return std::string(kfft_error_message()).find(words) != std::string::npos;
}
