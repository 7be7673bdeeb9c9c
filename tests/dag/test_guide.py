import json
import re
import shutil

import pytest


@pytest.mark.skipif(not shutil.which("curl"), reason="the guide calls curl")
def test_the_guide_ends_with_a_served_champion_of_the_users_files(followed):
    workspace, output = followed
    assert sorted(path.name for path in workspace.data.glob("*/*")) == ["news", "posts", "reviews"]
    assert (workspace.root / "audit.csv").read_text().count("data/segment/reviews/") > 0
    [words] = json.loads(re.search(r'\{"predictions".*?\}', output)[0])["predictions"]
    assert "".join(words) == "我们明天去图书馆。" and len(words) > 1
