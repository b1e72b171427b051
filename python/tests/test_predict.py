import json
import subprocess
import warnings

import pandas as pd
import pytest
from conftest import BINARY, ROOT
from pandas.testing import assert_frame_equal

import hearsay

# pandas cannot read the titles above three of these, and loses digits of the other's ids.
UNFIT = {"brandwatch", "exportcomments", "tiktok-extension", "apify-instagram-comments"}
TABLES = sorted(path for path in (ROOT / "corpus" / "testdata" / "shapes").glob("*.csv") if path.stem not in UNFIT)


def assert_same(result, other):
    for frame, other_frame in zip(result, other, strict=True):
        assert_frame_equal(frame, other_frame)


def test_frames_hold_what_the_binary_prints(via, model, sample, tmp_path):
    printed = subprocess.check_output([BINARY, "predict", sample, "--json", "--model", model])
    readings = [json.loads(line) for line in printed.splitlines()]
    posts, threads = result = hearsay.predict(sample, **via)
    want = [(r["id"], p["id"], p["stance"], p["probabilities"]["deny"]) for r in readings for p in r["posts"]]
    assert list(posts[["thread_id", "id", "stance", "p_deny"]].itertuples(index=False, name=None)) == want
    assert threads.veracity.tolist() == [reading["veracity"] for reading in readings]
    assert threads.replies.tolist() == [len(reading["posts"]) - 1 for reading in readings]
    assert threads.filter(regex="^n_").sum(axis=1).tolist() == threads.replies.tolist()
    assert threads.caveat.notna().all()
    (tmp_path / "saved.jsonl").write_bytes(printed)
    assert_same(hearsay.read(tmp_path / "saved.jsonl"), result)


def test_ids_and_text_come_back_as_they_were(via, frame):
    posts, threads = hearsay.predict(frame, **via)
    assert_frame_equal(posts[frame.columns], frame.astype("string"))
    assert threads.text.tolist() == ["The old bridge is closed"]


def test_posts_can_be_predicted_again(model, sample):
    posts = hearsay.predict(sample, model=model).posts
    assert_frame_equal(hearsay.predict(posts, model=model).posts, posts)


@pytest.mark.parametrize("first", [1, 1234567890123456789])
@pytest.mark.parametrize("dtype", ["float64", "Int64"])
def test_numbers_become_the_ids_that_they_stand_for(model, first, dtype):
    ids = [first, first + 10**6, first + 2 * 10**6]
    frame = pd.DataFrame({"id": ids, "parent_id": pd.array([None, *ids[:2]], dtype=dtype), "text": ["a", "b", "c"]})
    posts = hearsay.predict(frame.assign(thread_id=first).set_index("id"), model=model).posts
    assert posts.id.tolist() == [str(number) for number in ids]
    assert posts.parent_id.tolist()[1:] == posts.id.tolist()[:2]


@pytest.mark.filterwarnings("ignore::hearsay.HearsayWarning")
@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)
def test_a_frame_gives_the_threads_of_its_file(model, path):
    def tree(data):
        posts = hearsay.predict(data, model=model).posts
        sizes = posts.groupby("thread_id").id.transform("size")
        return sorted(zip(posts.text.fillna(""), posts.depth, sizes, strict=True))

    assert tree(pd.read_csv(path, sep=None, engine="python")) == tree(path)


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_times_are_in_utc(model, frame, zone):
    frame["time"] = pd.to_datetime([None, "2024-11-05 18:04:00.5", None, "2024-11-05 19:00:00.0"]).tz_localize(zone)
    times = hearsay.predict(frame, model=model).posts.time
    assert times[1] == pd.Timestamp("2024-11-05 18:04:00.5", tz=zone or "UTC")
    assert times.isna().tolist() == [True, False, True, False]
    assert times.dtype == "datetime64[us, UTC]"


def test_frames_of_submissions_and_of_comments_join(via):
    submissions = pd.DataFrame([{"id": "s", "title": "The old bridge is closed", "selftext": "", "subreddit": "town"}])
    comments = pd.DataFrame([{"id": "c", "link_id": "t3_s", "parent_id": "t3_s", "body": "No, it is open"}])
    posts = hearsay.predict([comments, submissions], **via).posts
    assert posts[["thread_id", "id", "depth"]].to_numpy().tolist() == [["s", "s", 0], ["s", "c", 1]]


@pytest.mark.filterwarnings("ignore:repaired")
def test_columns_and_claim_are_passed_on(via):
    frame = pd.DataFrame({"Zeile": ["Not true, I drove over it", "Who says so?"]})
    threads = hearsay.predict(frame, columns={"text": "Zeile"}, claim="--the old bridge is closed", **via).threads
    assert threads.replies.tolist() == [2]
    assert threads.text.tolist() == ["--the old bridge is closed"]


def test_a_bad_row_is_named_or_skipped(via, frame):
    frame["time"] = [None, None, None, "teatime"]
    with pytest.raises(hearsay.HearsayError, match=r'^frame\.jsonl: line 4: .*"teatime"'):
        hearsay.predict(frame, **via)
    with pytest.warns(hearsay.HearsayWarning) as remarks:
        assert len(hearsay.predict(frame, skip_bad=True, **via).posts) == 3
    assert any(str(remark.message).startswith("skipped: bad ") for remark in remarks)


def test_a_clean_input_gives_no_warning(via, frame):
    with warnings.catch_warnings():
        warnings.simplefilter("error", hearsay.HearsayWarning)
        assert len(hearsay.predict(frame, **via).posts) == 4


def test_parts_give_the_same_frames_and_are_kept(model, sample, frame, tmp_path):
    out = tmp_path / "parts"
    result = hearsay.predict(sample, model=model, out=out)
    assert_same(result, hearsay.predict(sample, model=model))
    (out / "part-00000.jsonl").unlink()
    with pytest.raises(hearsay.HearsayError, match="parts, not"):
        hearsay.read(out)
    with pytest.raises(hearsay.HearsayError, match="another input"):
        hearsay.predict(frame, model=model, out=out)
    assert_same(hearsay.predict(sample, model=model, out=out), result)


def test_arrow_reads_the_shards_of_parquet_as_one_table(model, sample, tmp_path):
    for shard in ("0/2", "1/2"):
        command = [BINARY, "predict", sample, "--model", model, "--out", tmp_path, "--parquet", "--shard", shard]
        subprocess.run(command, check=True)
    posts, threads = hearsay.predict(sample, model=model)
    table = pd.read_parquet(tmp_path)
    of_threads = list(table.columns[len(posts.columns) :])
    want = posts.merge(threads[["thread_id", *of_threads]]).sort_values(["thread_id", "id"], ignore_index=True)
    assert_frame_equal(table.astype(want.dtypes).sort_values(["thread_id", "id"], ignore_index=True), want)
    assert table.time.dtype == want.time.dtype
    with pytest.raises(hearsay.HearsayError, match="pandas.read_parquet"):
        hearsay.read(tmp_path)


def test_a_models_own_classes_and_a_declined_thread(tmp_path):
    post = {"id": "2", "parent": "1", "depth": 1, "text": "", "stance": "pro", "probabilities": {"anti": 0, "pro": 1}}
    reading = {"id": "1", "veracity": "unverified", "leaning": "", "confidence": 0, "posts": [post]}
    reading |= {"classes": ["pro", "anti"], "declined": "no source", "coverage": {"read": 1, "total": 5}}
    (tmp_path / "saved.jsonl").write_text(json.dumps(reading))
    posts, threads = hearsay.read(tmp_path / "saved.jsonl")
    assert posts.filter(regex="^p_").to_dict("list") == {"p_pro": [1], "p_anti": [0]}
    assert threads.loc[0, ["declined", "n_pro", "n_anti", "missing_replies"]].tolist() == ["no source", 1, 0, 4]
    assert threads.loc[0, ["text", "leaning"]].isna().all()
