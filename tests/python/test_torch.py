import functools

import numpy
import pytest

import sinescope

NARROW = (1, 1.001)


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs PyTorch")


def test_torch_functions(torch):
    class Sine(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.scale = torch.nn.Parameter(torch.ones(()))

        def forward(self, x):
            return torch.sin(self.scale * x)

    x = torch.linspace(-4, 4, 128).reshape(8, 16)
    functions = [torch.sin, torch.Tensor.sin, torch.sin_, torch.ops.aten.sin]
    functions += [Sine(), Sine().forward, torch.nn.Sequential(Sine()), functools.partial(torch.sin)]
    for function in functions:
        numpy.testing.assert_array_equal(sinescope.evaluate(function, x), torch.sin(x).numpy())
    plain = sinescope.sweep(lambda x: torch.sin(torch.from_numpy(x)), range=NARROW)
    assert sinescope.sweep(torch.sin, range=NARROW).max_ulp == plain.max_ulp
    assert sinescope.assert_accurate(torch.cos, fn="cos", range=NARROW, max_ulp=2).points == 8389
    with pytest.warns(sinescope.SinescopeWarning, match="scored as a sine"):
        assert not sinescope.sweep(torch.cos, range=NARROW, max_ulp=2)


def test_torch_dtypes(torch):
    seen = set()

    def sine(x):
        seen.add(x.dtype)
        return torch.sin(x)

    for dtype in (torch.bfloat16, torch.float16, torch.float32, torch.float64):
        seen.clear()
        assert sinescope.sweep(sine, device="cpu", type=dtype, range=(1, 1), max_ulp=1).passed
        assert seen == {dtype}
    seen.clear()
    assert sinescope.sweep(sine, device="cpu", input=torch.int16, max_ulp=2).points == 2**16
    assert seen == {torch.int16}
    assert 0.49 < sinescope.sweep(torch.sin, type=torch.bfloat16).max_ulp.value < 0.51
    x = torch.tensor([1, 2, 3], dtype=torch.bfloat16)
    assert sinescope.evaluate(torch.sin, x).tolist() == torch.sin(x).tolist()
    for dtype, name in ((torch.complex64, "complex64"), (torch.FloatTensor, ".*FloatTensor")):
        with pytest.raises(sinescope.InputError, match=f"type= cannot be {name}"):
            sinescope.sweep(torch.sin, type=dtype)


def test_torch_device(torch):
    y = sinescope.evaluate(
        lambda x, k: x.mul(k), [1, 2], device=torch.device("cpu"), for_={"k": (2, 3)}
    )
    assert y.tolist() == [[2, 3], [4, 6]]
    with pytest.raises(sinescope.InputError, match="no device of PyTorch"):
        sinescope.sweep(torch.sin, device="gpu")
    with pytest.raises(sinescope.MachineError, match="cannot use the device cuda:99"):
        sinescope.sweep(torch.sin, device="cuda:99")


def test_torch_on_a_gpu(torch):
    if not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    x = torch.linspace(-4, 4, 1000)
    y = sinescope.evaluate(torch.sin, x, device="cuda")
    assert y.tolist() == torch.sin(x.cuda()).tolist()
    assert sinescope.evaluate(lambda x: x * x.is_cuda, [1], device="cuda") == 1


def test_torch_frequencies(torch):
    frequencies = torch.tensor([0.5, 0.25], requires_grad=True)
    for listed in (frequencies, frequencies.bfloat16()):
        assert sinescope.sweep(
            lambda x, k: torch.sin(x * frequencies[k]),
            device="cpu",
            for_="k=0:1",
            frequency=listed,
            range=NARROW,
            max_ulp=2,
        ).passed
    for one in (frequencies[0], frequencies[:1]):
        proof = sinescope.prove(expr="sin(0.5 * x)", type="f64", range=(1, 2), frequency=one)
        assert proof.bound.max_ulp < 2
        choice = sinescope.choose(frequency=one, range=(1, 1.01), max_abs=1e-5, family="hardware")
        assert "frequency 0x1p-1," in choice.cuda
