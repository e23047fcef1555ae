"""Results stay as they were recorded."""

import json

import pytest
import recorded

RECORDED = json.loads(recorded.FILE.read_text())


@pytest.mark.parametrize("case", recorded.CASES)
@pytest.mark.slow
def test_the_episodes_and_the_agent_are_unchanged(case, tmp_path):
    assert recorded.digest(case, tmp_path) == RECORDED[case]
