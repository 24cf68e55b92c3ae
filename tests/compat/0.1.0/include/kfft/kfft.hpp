// All of kfft's public interface.
#pragma once

#include <kfft/audio_analyser.hpp>
#include <kfft/engine.hpp>
#include <kfft/error.hpp>
#include <kfft/video_analyser.hpp>
