#pragma once

/// Marks what libkfft exports; all else is hidden.
#define KFFT_EXPORT __attribute__((visibility("default")))
