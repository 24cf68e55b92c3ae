"""The package among threads, forks, signals and torch, and the manual's examples."""

import copy
import multiprocessing
import os
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import kfft
import numpy as np
import pytest

PAGE = Path(__file__).parents[2] / "docs/python.md"
SOUND = np.random.default_rng(1).uniform(-0.5, 0.5, 1_000_000).astype("f4")


def run(program, python=sys.executable, **more):
    done = subprocess.run([python, "-c", program], capture_output=True, text=True, timeout=200, **more)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def torch_python():
    python = os.environ.get("KFFT_TORCH_PYTHON", sys.executable)
    if run("import importlib.util; print(importlib.util.find_spec('torch'))", python).stdout == "None\n":
        pytest.skip("there is no torch; KFFT_TORCH_PYTHON names a Python that has it")
    return python


def test_numbers_load_neither_gstreamer_nor_pango():
    maps = run("import kfft; kfft.spectrum([0.0], 8000); print(open('/proc/self/maps').read())").stdout
    assert "libkfft" in maps and not re.search("libgst|libpango|libglib", maps)


def test_results_and_errors_pickle_and_an_analyser_says_that_it_does_not():
    for result in kfft.spectrum(SOUND[:9000], 8000, unit="complex"), kfft.spectrum_2d(
            SOUND[:64].reshape(8, 8), unit="complex", window="rectangular"):
        again = pickle.loads(pickle.dumps(result))
        assert np.array_equal(again.times, result.times) and np.array_equal(kfft.inverse(again), kfft.inverse(result))
    assert isinstance(pickle.loads(pickle.dumps(kfft.Error("bad"))), kfft.Error)
    for duplicate in copy.copy, copy.deepcopy, pickle.dumps:
        with pytest.raises(TypeError, match="one for each stream"):
            duplicate(kfft.Analyser(8000))


def numbers_and_picture():
    return kfft.spectrum(SOUND, 8000, n_threads=2).values, kfft.draw(SOUND[:9000], 8000, size=(400, 300), title="A")


def test_a_forked_child_gives_its_parents_results():
    expected = numbers_and_picture()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert all(map(np.array_equal, pool.apply_async(numbers_and_picture).get(timeout=60), expected))


def test_other_threads_run_during_a_call_but_cannot_share_its_analyser():
    stream = kfft.Analyser(8000, hop_size=8, bands=1)
    worker = threading.Thread(target=stream.push, args=(SOUND,))
    interval = sys.getswitchinterval()
    # Now the worker gives up the GIL only of its own accord.
    sys.setswitchinterval(100)
    try:
        worker.start()
        refusals = []
        while worker.is_alive() and not refusals:
            worker.join(0.001)
            try:
                stream.reset()
            except kfft.Error as refusal:
                refusals.append(str(refusal))
        assert refusals and "another thread" in refusals[0]
    finally:
        worker.join()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("call", ["kfft.spectrum(sound, 8000, **slow)",
                                  "kfft.spectrum(sound, 8000, n_threads=2, **slow)",
                                  "kfft.Analyser(8000, **slow).push(sound)", "kfft.draw(sound, 8000, **slow)",
                                  "kfft.features(sound.reshape(10, -1), 8000, n_threads=2, **slow)",
                                  "kfft.features([sound[:1], sound], 8000, n_threads=2, **slow)",
                                  "kfft.spectrum(sound, 8000, view='average', **slow)",
                                  "kfft.measure(sound, 8000, transform='stft', freq_scale='linear', **slow)"])
def test_ctrl_c_ends_hours_of_work(call):
    done = run(f"""
import kfft, numpy, signal
sound, slow = numpy.zeros(10**7, "f4"), dict(fft_size=2**18, hop_size=1, bands=1)
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    {call}
except KeyboardInterrupt:
    print(kfft.spectrum([0.0], 8000).values.shape)
""")
    assert (done.stdout, done.stderr) == ("(1, 1, 1025)\n", "")


def test_python_exits_while_a_daemon_thread_works():
    assert run("""
import kfft, numpy, threading, time
work = lambda: kfft.spectrum(numpy.zeros(10**7, "f4"), 8000, hop_size=1, bands=1, n_threads=2)
threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
""").stderr == ""


def test_cpu_tensors_are_taken_as_they_are(torch_python):
    run("""
import torch, kfft, numpy
sound = torch.rand(2, 9000).to(torch.bfloat16)
expected = kfft.spectrum(sound.float().numpy().T.copy(), 8000).values
for tensor in sound, sound.half(), sound.float().requires_grad_(), sound.double():
    numpy.testing.assert_allclose(kfft.spectrum(tensor.T, 8000).values, expected, atol=0.1)
for tensor, words in (sound, "transposed"), (sound.T.to("meta"), ".cpu()"):
    try:
        kfft.spectrum(tensor, 8000)
        raise SystemExit("no error")
    except kfft.Error as error:
        assert words in str(error)
""", torch_python)


def test_batches_equal_those_of_the_real_extractors(torch_python):
    run("""
import torch, torchaudio, transformers, soxr, kfft, numpy
random = numpy.random.default_rng(1)
clips = [(random.normal(0, 0.1, n) * numpy.sin(numpy.arange(n) / 900)).astype("f4") for n in (50000, 7001, 16000)]
for preset, name, within in ("whisper", "Whisper", 5e-4), ("ast", "AST", 2e-3), ("nemo", "Parakeet", 2e-3):
    made = getattr(transformers, name + "FeatureExtractor")()(clips, sampling_rate=16000, return_tensors="pt",
                                                              return_attention_mask=True)
    theirs = made.get("input_features", made.get("input_values")).numpy()
    values, lengths = kfft.features(list(map(torch.from_numpy, clips)), 16000, preset)
    # Parakeet's has one more frame, which its mask leaves out.
    numpy.testing.assert_allclose(values, theirs[:, :-1] if preset == "nemo" else theirs, atol=within, rtol=0)
    assert preset != "nemo" or lengths.tolist() == made.attention_mask.sum(1).tolist()
batch = torch.rand(4, 2, 44100) - 0.5
theirs = torchaudio.transforms.MelSpectrogram()(torchaudio.functional.resample(batch.mean(1), 44100, 16000))
ours = kfft.features(batch, 44100, "torchaudio", input_rate=16000).values
numpy.testing.assert_allclose(ours, theirs, atol=1e-4 * ours.max(), rtol=0)
""", torch_python)


def test_welch_takes_no_more_memory_for_a_longer_input():
    grown = run("""
import kfft, numpy, resource
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
signals = [numpy.ones((10**7, 2)), numpy.full(10**7, 1e-9), numpy.ones((2, 10**7), "i2").T]
kfft.spectrum(signals[0][:9000], 100, preset="welch")
before = peak()
for signal in signals:
    kfft.spectrum(signal, 100, preset="welch", n_threads=2)
    kfft.spectrum(signal, 100, preset="welch", n_threads=2, input_rate=90)
print(peak() - before)
""").stdout
    assert int(grown) < 20000


def test_a_python_with_libraries_of_its_own_draws_text(torch_python):
    """Such as conda's, with its GLib."""
    assert run("""
import kfft
one, other = (kfft.draw([0.0], 8000, title=title) for title in "AB")
assert (one != other).any() == kfft.can_draw_legend()
""", torch_python).stderr == ""


def examples(with_torch):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    return "\n".join(block for block in blocks if ("torch" in block) == with_torch)


def test_the_manuals_examples_run(tmp_path):
    pytest.importorskip("PIL")
    assert run(examples(with_torch=False), cwd=tmp_path).stderr == ""
    assert (tmp_path / "glide.png").stat().st_size > 10000


def test_the_manuals_dataloader_gives_batches_from_forked_workers(torch_python, tmp_path):
    (tmp_path / "clips").mkdir()
    run("""
import numpy, soundfile
for number in range(10):
    sound = numpy.random.default_rng(number).uniform(-0.5, 0.5, (44100 + 9000 * number, 1 + number % 2))
    soundfile.write(f"clips/{number}.flac", sound, 44100)
""", torch_python, cwd=tmp_path)
    (tmp_path / "train.py").write_text(examples(with_torch=True), encoding="utf-8")
    done = run("import runpy; runpy.run_path('train.py', run_name='__main__')", torch_python, cwd=tmp_path)
    assert done.stdout.splitlines() == ["torch.Size([8, 80, 3000]) 100", "torch.Size([2, 80, 3000]) 263"]


def test_an_image_starts_no_gpu_driver():
    program = "import kfft, numpy; image = numpy.ones((512, 512)); kfft.spectrum_2d(image); kfft.draw_2d(image)"
    loaded = run(program, env={**os.environ, "LD_DEBUG": "files"}).stderr
    assert "libkfft" in loaded and "libcuda" not in loaded and "libOpenCL" not in loaded
