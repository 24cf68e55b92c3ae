// All of libkfft-draw's public interface. Link with `pkg-config --libs kfft-draw`.
#pragma once

#include <kfft/audio_painter.hpp>
#include <kfft/kfft.hpp>
#include <kfft/picture.hpp>
#include <kfft/video_painter.hpp>
