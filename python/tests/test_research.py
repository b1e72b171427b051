import os
import re
import subprocess
import sys

import pandas as pd
import pytest
from conftest import ROOT

import hearsay

REPLIES = ["Not true, I drove over it", "Who says so?", "Not true, I drove over it", "."]


@pytest.fixture
def moods():
    """Invented rows, with classes of their own."""
    rows = [(f"{words} {n}", label) for n in range(20) for words, label in [("so glad", "joy"), ("how grim", "fear")]]
    return pd.DataFrame(rows, columns=["text", "label"])


def test_a_frames_columns_and_index_come_back(via, frame):
    frame = frame.assign(age=[31, 42, 53, 64], stance="deny").set_axis(pd.Index(list("wxyz"), name="case"))[::-1]
    posts = hearsay.predict(frame, **via).posts
    assert posts.index.name == "case"
    assert posts.age.to_dict() == frame.age.to_dict()
    assert posts.id.to_dict() == frame.id.to_dict()
    assert posts.stance_input.eq("deny").all()


def test_a_source_that_is_no_row_rounds_no_number(model):
    frame = pd.DataFrame({"text": REPLIES, "source_text": "The bridge is shut", "panel": 2**60 + 1}, index=[7, 5, 3, 1])
    posts = hearsay.predict(frame, model=model).posts
    assert posts.panel.dropna().to_dict() == frame.panel.to_dict()
    assert frame.join(posts.stance).stance.notna().all()


def test_texts_with_a_claim_are_an_input(via):
    for texts, index in ((REPLIES, [0, 1, 2, 3]), (pd.Series(REPLIES, index=[9, 2, 5, 7], name="x"), [9, 2, 5, 7])):
        posts, threads = hearsay.predict(texts, claim="The bridge is shut", **via)
        assert (posts.text.tolist(), posts.index.tolist()) == (REPLIES, index)
        assert threads.text.tolist() == ["The bridge is shut"]
    with pytest.raises(hearsay.HearsayError, match="absent.csv"):
        hearsay.predict(["absent.csv"], claim="The bridge is shut", **via)


def test_shares_take_the_posts_of_predict(model, sample):
    posts = hearsay.predict(sample, model=model).posts
    posts["half"] = posts.index % 2
    replies = posts[(posts.depth > 0) & ~posts.text.isin(["", "[deleted]", "[removed]"])]
    shares = hearsay.shares(posts, by="half").set_index(["stance", "group"])
    assert shares.estimate["deny"].tolist() == pytest.approx(replies.groupby("half").p_deny.mean().tolist())
    labels = hearsay.sample(posts, 60).assign(stance="query")
    corrected = hearsay.shares(posts, labels=labels).set_index("stance")
    assert corrected.loc["query", ["estimate", "labels", "method"]].tolist() == [1, 60, "ppi"]


def test_train_evaluate_and_compare(moods, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = (hearsay.train(moods, recipe="bag", seed=seed) for seed in (1, 2))
    assert (first.metrics["dev"]["count"], second.path.name) == (8, "model-2")
    with pytest.warns(hearsay.HearsayWarning, match="trained on 32 of these 40"):
        scores = hearsay.evaluate(moods, model=first)
    assert (scores["count"], scores["accuracy"]) == (8, 1)
    posts, threads = hearsay.predict(moods.text, model=first)
    assert posts.stance.tolist() == moods.label.tolist()
    assert threads.model_version.tolist() == [scores["model_version"]]
    assert hearsay.compare(first, second)["a"]["count"] == 8


@pytest.mark.filterwarnings("ignore::hearsay.HearsayWarning")
def test_help_describes_every_column(model, sample):
    posts, threads = hearsay.predict(sample, model=model)
    for described, names in (
        (hearsay.Result, [*posts, *threads]),
        (hearsay.shares, hearsay.shares(posts)),
        (hearsay.sample, hearsay.sample(posts, 1)),
        (hearsay.evaluate, hearsay.evaluate(sample, model=model)),
    ):
        assert [name for name in names if f"``{name}``" not in described.__doc__] == []


def test_a_notebook_gets_a_bar(model, sample, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(hearsay._binary, "_QUIET_SECONDS", 0)
    hearsay.predict(sample, model=model)
    shown = capsys.readouterr().err
    assert "reading posts" in shown and "\r" in shown and "\n" not in shown


def test_the_citation_has_this_version():
    citation = (ROOT / "CITATION.cff").read_text()
    assert re.search(rf"^version: {hearsay.__version__}\ndate-released: \d{{4}}-\d\d-\d\d$", citation, re.MULTILINE)


def test_the_example_goes_from_an_export_to_a_plot(model, sample, tmp_path):
    labels, picture = tmp_path / "sample.csv", tmp_path / "shares.svg"
    command = [sys.executable, ROOT / "examples" / "shares.py", sample, labels, picture, f"--model={model}"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python" / "src")}
    subprocess.run(command, env=environment, check=True)
    pd.read_csv(labels, dtype=str).head(40).assign(stance=["deny", "comment"] * 20).to_csv(labels, index=False)
    printed = subprocess.check_output(command, env=environment, text=True)
    assert re.search(r"all +deny +0\.[45]\d* .* 40\n", printed)
    assert "LineCollection" in picture.read_text()  # the error bars


def test_a_sample_has_no_spreadsheet_guards(frame):
    rows = hearsay.sample(frame, 3).set_index("id")
    assert rows.text.to_dict() == frame.set_index("id").text[1:].replace("\x1b", r"\\u001b", regex=True).to_dict()
