from itertools import islice

import numpy as np
import pytest

from judou.pipeline import resuming


@pytest.mark.parametrize("damaged", [False, True])
def test_work_goes_on_from_the_last_sound_part(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_PARTS", 0)
    worked, folder = [], tmp_path / "parts [1]"

    def work(sizes):
        for size in sizes:
            worked.append(size)
            yield np.full((size, 2), size, np.float16)

    list(islice(resuming.resumable_map([1, 2, 3, 4, 5], work, str(folder)), 3))
    if damaged:
        (folder / "2.npz").write_bytes(b"PK\x03\x04rot")
    results = list(resuming.resumable_map([1, 2, 3, 4, 5], work, str(folder)))
    assert [each.tolist() for each in results] == [[[size] * 2] * size for size in range(1, 6)]
    assert worked == [1, 2, 3, *[3] * damaged, 4, 5]
