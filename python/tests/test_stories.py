import subprocess
from pathlib import Path

import pytest
from conftest import BINARY

import hearsay

SAMPLE = Path(__file__).parents[2] / "sample"


def test_threads_carry_their_story_and_fact_check(model, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE")  # the encoders are real
    subprocess.check_call([BINARY, "fact-checks", "add", SAMPLE / "fact-checks.csv", "--into", tmp_path])
    threads = hearsay.predict(SAMPLE / "stories.jsonl", model=model, stories=True, fact_checks=tmp_path).threads
    assert threads.story_threads.tolist() == [4, 4, 4, 4, 1]
    assert threads.story.nunique() == 2
    assert threads.fact_check_rating[0] == "Fake"
    assert threads.fact_check.isna()[4]
    assert threads.fact_checks[4] == []


def test_a_server_is_not_asked_for_what_it_cannot_give():
    with pytest.raises(ValueError, match="its own stories"):
        hearsay.predict(SAMPLE / "stories.jsonl", server="127.0.0.1:1", stories=True)
