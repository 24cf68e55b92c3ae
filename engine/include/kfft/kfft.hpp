// All of libkfft's public interface. Drawing is in draw.hpp.
#pragma once

#include <kfft/audio_analyser.hpp>
#include <kfft/audio_batch_analyser.hpp>
#include <kfft/audio_clip_analyser.hpp>
#include <kfft/audio_clip_resampler.hpp>
#include <kfft/audio_filter.hpp>
#include <kfft/audio_inverse.hpp>
#include <kfft/audio_meter.hpp>
#include <kfft/audio_packer.hpp>
#include <kfft/audio_pair.hpp>
#include <kfft/devices.hpp>
#include <kfft/engine.hpp>
#include <kfft/error.hpp>
#include <kfft/limits.hpp>
#include <kfft/log.hpp>
#include <kfft/option_info.hpp>
#include <kfft/option_set.hpp>
#include <kfft/pixels.hpp>
#include <kfft/video_inverse.hpp>
#include <kfft/video_meter.hpp>
#include <kfft/video_stream.hpp>
