"""Cached kernels must go out of date with any source that they were made from."""

import re

import pytest

from ruleslawyer.explore import kernel_library


@pytest.mark.parametrize("name", kernel_library._USES)
def test_the_key_covers_every_module_that_is_imported(name):
    imported = re.findall(
        r"^from ruleslawyer\.explore(?:\.| import )(\w+)", kernel_library._source(name), re.M
    )
    assert set(imported) - {"jit"} <= {name, *kernel_library._USES[name], *kernel_library._SHARED}
