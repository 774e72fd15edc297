"""Exchanges CUDA arrays with PyTorch, CuPy and JAX through DLPack."""

import ctypes
import functools
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ._errors import make_error
from ._values import Array

_DLPACK_CUDA_DEVICE_TYPES = (2, 13)  # Device memory and managed memory.
_DLPACK_DEFAULT_STREAM = 1
_NAMESPACE_BY_PACKAGE = {
    "torch": "torch",
    "cupy": "cupy",
    "jax": "jax.numpy",
    "jaxlib": "jax.numpy",
}


def is_device_array(value: Any) -> bool:
    """Returns whether `value` is an array in CUDA memory."""
    if value is None or type(value) is np.ndarray:
        return False
    get_device = getattr(value, "__dlpack_device__", None)
    return get_device is not None and get_device()[0] in _DLPACK_CUDA_DEVICE_TYPES


@functools.cache
def load_packaged_nvrtc() -> None:
    """Loads the NVRTC of NVIDIA's Python packages, which is not on the library search path."""
    spec = importlib.util.find_spec("nvidia")
    for directory in (spec and spec.submodule_search_locations) or ():
        for pattern in ("*/lib/libnvrtc-builtins.so.*", "*/lib/libnvrtc.so.*"):
            for path in Path(directory).glob(pattern):
                ctypes.CDLL(str(path))


class Framework:
    """The array library and the device of one CUDA array."""

    def __init__(self, name: str, array: Any) -> None:
        packages = (base.__module__.partition(".")[0] for base in type(array).__mro__)
        namespace_name = next(filter(None, map(_NAMESPACE_BY_PACKAGE.get, packages)), None)
        if namespace_name is None:
            message = f"{name} on a device must be from PyTorch, CuPy or JAX, not {type(array)}"
            raise make_error(TypeError, "wrong_type", name, message)
        self.namespace: ModuleType = sys.modules[namespace_name]
        self.device_index: int = array.__dlpack_device__()[1]

    def enter_device(self) -> Any:
        """Returns a context in which the library uses this device, and keeps 64-bit types."""
        if self.namespace.__name__ == "torch":
            return self.namespace.cuda.device(self.device_index)
        if self.namespace.__name__ == "cupy":
            return self.namespace.cuda.Device(self.device_index)
        return sys.modules["jax"].enable_x64(True)

    def get_stream(self) -> int:
        """Returns the handle of the current stream. JAX has none, so it uses the default stream."""
        if self.namespace.__name__ == "torch":
            return int(self.namespace.cuda.current_stream(self.device_index).cuda_stream)
        if self.namespace.__name__ == "cupy":
            return int(self.namespace.cuda.get_current_stream(self.device_index).ptr)
        return 0

    def prepare_array(self, name: str, array: Any) -> Any:
        """Returns `array` without its gradient, and with a type that NumPy has."""
        array = array.detach() if self.namespace.__name__ == "torch" else array
        dtype_name = str(array.dtype).removeprefix("torch.")
        if "complex" in dtype_name:
            message = f"{name} must be an array of bools, integers or floats, not {dtype_name}"
            raise make_error(TypeError, "wrong_type", name, message)
        if "float" in dtype_name and dtype_name not in ("float32", "float64"):
            return self.namespace.asarray(array, dtype=self.namespace.float32)
        return array

    def export_array(self, name: str, value: Any, stream: int) -> object:
        """Returns a DLPack capsule whose data is ready on `stream`."""
        with self.enter_device():
            array = self.prepare_array(name, value)
            return array.__dlpack__(stream=stream or _DLPACK_DEFAULT_STREAM)

    def import_array(self, array: object) -> Any:
        with self.enter_device():
            return self.namespace.from_dlpack(array)

    def download_array(self, name: str, value: Any) -> Array:
        with self.enter_device():
            array = self.prepare_array(name, value)
            if self.namespace.__name__ == "jax.numpy":
                return np.asarray(array)
            return np.asarray(array.cpu() if self.namespace.__name__ == "torch" else array.get())


def copy_to_host(name: str, value: Any) -> Any:
    """Returns a host copy of a device array, and any other value unchanged."""
    return Framework(name, value).download_array(name, value) if is_device_array(value) else value


def list_nonzero(name: str, value: Any) -> tuple[Array, Array]:
    """Returns host copies of the cells and of the values of the non-zero elements."""
    framework = Framework(name, value)
    with framework.enter_device():
        array = framework.prepare_array(name, value)
        dtype_name = str(array.dtype).removeprefix("torch.")
        # PyTorch cannot index most unsigned types.
        if dtype_name.startswith("uint"):
            array = array.view(getattr(framework.namespace, dtype_name.removeprefix("u")))
        cells = framework.namespace.argwhere(array)
        values = framework.download_array(name, array[tuple(cells.T)])
        return framework.download_array(name, cells), values.view(dtype_name)
