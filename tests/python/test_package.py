import math
import os
import platform
import signal
import subprocess
import sys

import numpy
import pytest

import sinescope


def nearest(x):
    """The double's sine is within 1e-8 ULP of a float's, so this is good to 0.5 ULP and that."""
    return numpy.sin(x.astype("f8")).astype(x.dtype)


class Tensor:
    """As much of PyTorch's as the package uses."""

    def __init__(self, values, dtype="torch.float32", free=False):
        self.values, self.dtype, self.free = values, dtype, free

    def detach(self):
        return self

    def cpu(self):
        return Tensor(self.values, self.dtype, True)

    def float(self):
        return Tensor(self.values, "torch.float32", self.free)

    def __array__(self, dtype=None, copy=None):
        assert self.free and self.dtype != "torch.bfloat16"
        return self.values


def test_evaluate_keeps_shape_and_bits():
    x = numpy.float32([[1, 0, -0.0], [numpy.inf, 1e-30, -1]]).T
    y = sinescope.evaluate("sinf", x)
    card = float.fromhex("0x1.aed54ap-1")  # one step above the correctly rounded sine of 1
    expected = numpy.float32([[card, 0, -0.0], [numpy.nan, 1e-30, -card]]).T
    numpy.testing.assert_array_equal(y, expected)
    assert y.dtype == "f4" and numpy.signbit(y[2, 0])
    assert sinescope.evaluate("sinf", 1).shape == ()
    assert sinescope.evaluate("sinf", numpy.zeros((0, 3))).shape == (0, 3)
    assert sinescope.evaluate("sinf", Tensor(x))[0, 0] == card


def test_evaluate_says_what_it_rounds():
    with pytest.warns(sinescope.SinescopeWarning, match="1 of the inputs were first rounded"):
        sinescope.evaluate("sinf", [0.1, 0.5])
    y = sinescope.evaluate(x=numpy.array([0.1]), expr="x * k", host=True, for_={"k": (2, 3)})
    assert y.tolist() == [[0.1 * 2, 0.1 * 3]]
    assert sinescope.evaluate(numpy.uint32([3]), expr="x", host=True) == 3


def test_sweep_of_a_function(tmp_path):
    result = sinescope.sweep(lambda x: Tensor(nearest(x)), range=(1, 1.5), name="<b>mine")
    assert result.points == 2**22 + 1 and result.exhaustive and result.passed
    assert 0.4999 < result.max_ulp.value < 0.5001
    assert result.max_ulp.exact == pytest.approx(math.sin(result.max_ulp.x), abs=1e-15)
    assert (result.range.lo, result.first_failure, result.backend) == (1, None, "program")
    assert "&lt;b&gt;mine" in result._repr_html_() and "max ULP error" in repr(result)
    result.report(tmp_path / "report.md")
    assert "mine" in (tmp_path / "report.md").read_text()


def test_proof():
    result = sinescope.prove("cospi", max_ulp=1.516)
    assert result.passed and 1.5131 < result.max_ulp.value < result.bound.max_ulp <= 1.516
    with pytest.raises(sinescope.InputError, match="approximate instruction"):
        sinescope.prove("__sinf")


def test_choose(tmp_path):
    budget = {"range": (1, 2), "max_abs": 1e-5}
    choice = sinescope.choose(type=numpy.float32, **budget)
    assert choice and choice.exhaustive and choice.points == 2**23 + 1
    assert [one.method for one in choice.candidates if one.verdict == "chosen"] == [choice.method]
    assert str(choice).startswith(f"Use {choice.method}") and choice.cuda.strip() in str(choice)
    assert choice.cosine_expression is None and "cosine_expression" not in choice
    choice.save(tmp_path / "mine.cuh")
    assert (tmp_path / "mine.cuh").read_text() == choice.cuda
    again = sinescope.sweep(expr=choice.expression, include=tmp_path / "mine.cuh", **budget)
    assert again.passed and again.max_abs.value == choice.max_abs


def test_choose_finds_nothing(tmp_path):
    choice = sinescope.choose(range=(1, 2), max_ulp=0.1, family="hardware")
    assert not choice and "meets this budget" in str(choice)
    assert (choice.method, choice.cuda, choice.expression, choice.points) == (None,) * 4
    assert choice.candidates[0].first_failure.x == 1
    with pytest.raises(sinescope.InputError, match="nothing qualifies"):
        choice.save(tmp_path / "mine.cuh")
    assert not list(tmp_path.iterdir())
    with pytest.raises(sinescope.InputError, match="nonesuch"):
        sinescope.choose(range=(1, 2), max_ulp=2, family="nonesuch")
    with pytest.raises(sinescope.MachineError, match="no nvcc"):
        sinescope.choose(range=(1, 2), max_ulp=2, nvcc="/none/nvcc")


def test_choose_a_named_pair(tmp_path):
    budget = {"range": (1, 2), "max_abs": 1e-5}
    choice = sinescope.choose(
        fn="sincos", name="twiddle", portable=True, require=("bounded", "exact"), **budget
    )
    header = tmp_path / "twiddle.cuh"
    choice.save(header)
    assert "void twiddle(" in header.read_text()
    for fn, expression in (("sin", choice.expression), ("cos", choice.cosine_expression)):
        assert sinescope.sweep(expr=expression, include=header, fn=fn, **budget).passed


def test_dtypes():
    for name, dtypes in {
        "f16": (numpy.float16, numpy.dtype("f2"), "float16", "f16"),
        "f32": (numpy.float32, numpy.dtype(">f4"), "float32"),
        "f64": (float, numpy.double, "torch.float64"),
    }.items():
        for dtype in dtypes:
            assert sinescope.sweep(nearest, type=dtype, range=(1, 1)).type == name
    x = numpy.float32([1, 2])
    assert sinescope.evaluate(nearest, x, type=numpy.dtype("f2")).dtype == "f2"
    assert sinescope.check(x, nearest(x), type=float, no_match=True).type == "f64"
    assert sinescope.prove(expr="sin(x)", type=float, range=(1, 2)).type == "f64"
    for dtype, points in ((numpy.uint16, 2**16), ("u8", 2**8)):
        assert sinescope.sweep(lambda x: nearest(x.astype("f4")), input=dtype).points == points


def test_unsupported_dtypes():
    for dtype in (numpy.int16, numpy.complex64, numpy.dtype("i8"), int, list, "f8", 32, True):
        with pytest.raises(sinescope.InputError, match=r"type= cannot be .*float32 \(f32\)"):
            sinescope.sweep(nearest, type=dtype)
    with pytest.raises(sinescope.InputError, match="input= cannot be int64: .*uint16"):
        sinescope.choose(input=numpy.int64, max_ulp=1)


def test_torch_is_never_imported(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise SystemExit('imported')")
    script = "import numpy, sinescope; print(sinescope.sweep(numpy.sin, range=(1, 1)).points)"
    package = os.path.dirname(os.path.dirname(sinescope.__file__))
    env = {**os.environ, "PYTHONPATH": f"{tmp_path}{os.pathsep}{package}"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env) == b"1\n"
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    with pytest.raises(sinescope.InputError, match="import torch first"):
        sinescope.sweep(nearest, device="cpu")


def test_device_needs_a_function():
    with pytest.raises(sinescope.InputError, match="for a Python function"):
        sinescope.sweep("sinf", device="cuda")
    with pytest.raises(sinescope.InputError, match="for a Python function"):
        sinescope.check([0.0], [0.0], device="cuda")


def test_warnings_name_the_caller():
    with pytest.warns(sinescope.SinescopeWarning) as caught:
        sinescope.assert_accurate(lambda x: nearest(x).astype("f8"), range=(1, 1), max_ulp=1)
    assert [warning.filename for warning in caught] == [__file__]


def test_range_keeps_its_ends():
    ends = 1 + 2**-23, numpy.float32(1 + 2**-22)  # both have shortest decimals between them
    assert sinescope.sweep(nearest, range=ends).points == 2


def test_integer_inputs_and_a_parameter():
    def oscillator(x, k):
        assert x.dtype == "i2"
        return numpy.sin(x * (2 * math.pi * k / 1000)).astype("f4") + (x == -7) * (k == 2)

    with pytest.warns(sinescope.SinescopeWarning, match="float64 results are rounded"):
        result = sinescope.sweep(
            lambda x, k: oscillator(x, k).astype("f8"),
            input="i16",
            period="1000/k",
            for_=("k", range(1, 4)),
            max_abs=1e-6,
        )
    assert result.points == 3 * 2**16 and len(result.sweeps) == 3 and not result.passed
    assert (result.first_failure.x, result.max_abs.parameter.value) == (-7, 2)
    assert result.max_ulp_distance == result.sweeps[1].max_ulp_distance > 2**20


def test_bfloat16():
    def cut(x):
        return Tensor((nearest(x).view("u4") & 0xFFFF0000).view("f4"), "torch.bfloat16")

    assert 0.9 < sinescope.sweep(cut, type="bf16", range=(1, 100)).max_ulp.value < 1
    with pytest.raises(sinescope.InputError, match="no bfloat16 values"):
        sinescope.sweep(nearest, type="bf16")


def test_failed_assertion_shows_the_input():
    sinescope.assert_accurate(nearest, range=(1, 1.001), max_ulp=0.51)
    with pytest.raises(AssertionError, match=r"at x = 1\.25 it gives 0\.0,"):
        sinescope.assert_accurate(lambda x: nearest(x) * (x != 1.25), range=(1, 2), max_ulp=2)
    with pytest.raises(sinescope.InputError, match="needs a bound"):
        sinescope.assert_accurate(nearest)
    with pytest.raises(sinescope.InputError, match="no number"):
        sinescope.assert_accurate(nearest, range=(1, 1), max_ulp=[])


def test_check():
    x = numpy.linspace(0, 720, 600, dtype="f4").reshape(20, 30)
    result = sinescope.check(x, nearest(x), no_match=True)
    assert (result.points, result.misrounded, result.diagnoses) == (600, 0, [])
    wrong = sinescope.check(x, nearest(x), unit="deg", max_abs=1e-3, no_match=True)
    assert not wrong.passed and "radians" in wrong.diagnoses[0].text


def test_check_of_two_outputs():
    x = numpy.linspace(1, 2, 50, dtype=numpy.float32)
    outputs = {"expected": nearest(x) + numpy.float32(2**-10), "actual": nearest(x)}
    result = sinescope.check(x, outputs, max_ulp=1, no_match=True)
    assert not result.passed
    assert result.first_failure.method == "expected"
    assert result.diagnoses[-1].nearer == "actual"


def test_listed_frequencies():
    x = numpy.arange(20)
    frequencies = numpy.array([0.1, 0.3, 0.1], dtype=numpy.float32)
    y = numpy.sin(numpy.outer(x, frequencies.astype(float)))
    assert sinescope.check(x, y, for_="k=0:2", frequency=frequencies, max_abs=1e-15).passed
    assert not sinescope.check(x, y, for_="k=0:2", frequency=[0.1, 0.3, 0.1], max_abs=1e-15).passed


def test_one_listed_frequency():
    for frequency in (numpy.array(0.1), numpy.array([0.1])):
        proof = sinescope.prove(expr="sin(0.1 * x)", type="f64", range=(1, 2), frequency=frequency)
        assert float.fromhex(proof.frequency) == 0.1 and proof.bound.max_ulp < 1.6
    budget = {"range": (1, 1.01), "max_abs": 1e-5, "family": "hardware"}
    for frequency in (numpy.array(0.5), numpy.float32([0.5])):
        choice = sinescope.choose(frequency=frequency, **budget)
        assert "frequency 0x1p-1," in choice.cuda and ".npy" not in choice.cuda
    with pytest.raises(sinescope.InputError, match="^frequency.npy must list one"):
        sinescope.prove("sin", frequency=[1, 2])


def test_check_of_positions():
    x = numpy.arange(6, dtype="u4").reshape(2, 3)
    y = nearest(x.astype("f4")[..., None] * numpy.float32([1, 2]))
    assert sinescope.check(x, y[..., 0], type="f32", no_match=True).misrounded == 0
    series = sinescope.check(x, y, for_="k=1:2", frequency="k", no_match=True)
    assert (series.points, series.misrounded) == (12, 0)


def test_errors():
    with pytest.raises(sinescope.InputError, match="unknown method 'sinff'"):
        sinescope.sweep("sinff")
    with pytest.raises(sinescope.InputError, match="max-ulps"):
        sinescope.sweep(nearest, max_ulps=1)
    with pytest.raises(sinescope.MachineError, match="no nvcc"):
        sinescope.evaluate("sinf", 1, nvcc="/none/nvcc")
    with pytest.raises(sinescope.FaultError, match="at x = 2 "):
        sinescope.evaluate([1, 2], expr="x == 2 ? *(volatile float *)0 : x", host=True)
    with pytest.raises(sinescope.InputError, match="exited with status 7"):
        sinescope.evaluate(1, program=["sh", "-c", "exit 7"])
    with pytest.raises(sinescope.InputError, match="shape"):
        sinescope.sweep(lambda x: x[1:])
    with pytest.raises(ZeroDivisionError):
        sinescope.sweep(lambda x: 1 / 0)


def test_interrupt_leaves_nothing_behind(tmp_path):
    script = (
        "import sinescope, os\n"
        "try:\n"
        "    sinescope.sweep(lambda x: (print(flush=True), x)[1], type='f64')\n"
        "except KeyboardInterrupt:\n"
        "    os.wait()\n"
    )
    package = os.path.dirname(os.path.dirname(sinescope.__file__))
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": package, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"ChildProcessError" in child.communicate()[1]
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not os.environ.get("ALL"), reason="ALL=1 builds the wheel")
def test_wheel_carries_its_libraries(tmp_path):
    def output(*words):
        env = {
            key: value for key, value in os.environ.items() if key not in ("SINESCOPE", "MAKEFLAGS")
        }
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, env=env).stdout

    output(sys.executable, "-m", "venv", "--system-site-packages", tmp_path)
    python = tmp_path / "bin" / "python"
    fetch = ["download", "--no-deps", "--retries=0", "--timeout=10", "-d", tmp_path, "setuptools"]
    if subprocess.run([python, "-m", "pip", *fetch], capture_output=True).returncode:
        pytest.skip("needs a network, from which pip fetches setuptools")
    own = int(platform.libc_ver()[1].split(".")[1])
    minor = 35 if own <= 36 else own  # a later glibc gives some functions new symbols
    wheel = output("make", "-s", "wheel", f"PYTHON={python}", f"GLIBC_MINOR={minor}").split()[-1]
    assert f"manylinux_2_{minor}" in wheel
    output(python, "-m", "pip", "install", "--quiet", "--no-deps", wheel)
    (package,) = tmp_path.glob("lib/*/site-packages/sinescope")
    loaded = output("ldd", package / "bin" / "sinescope").splitlines()
    for name in ("libmpfr", "libmpfi", "libgmp", "libglib", "libgobject", "libjansson", "libgomp"):
        (line,) = (line for line in loaded if line.split()[0].startswith(name))
        assert str(package) in line
        assert name in (package / "licenses" / "README.txt").read_text()
    assert "0x1.aed548p-1" in output(tmp_path / "bin" / "sinescope", "eval", "sinf", "--host", "1")
