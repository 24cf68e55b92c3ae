// All of kfft's public interface.
#pragma once

#include <kfft/audio_analyser.hpp>
#include <kfft/engine.hpp>
#include <kfft/error.hpp>
#include <kfft/log.hpp>
#include <kfft/option_set.hpp>
#include <kfft/video_analyser.hpp>
#include <kfft/video_inverse.hpp>
#include <kfft/video_stream.hpp>
