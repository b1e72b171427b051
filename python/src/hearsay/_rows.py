"""A caller's own rows, joined to the posts that were read from them."""

import numpy as np
import pandas as pd

from hearsay._inputs import ROW

# The posts have these as they were read from the frame.
_READ = {"thread_id", "id", "parent_id", "depth", "author", "time", "text", "likes", "url"}


def with_own_rows(posts: pd.DataFrame, frames: list[pd.DataFrame], rows_alone: bool) -> pd.DataFrame:
    """Give each post its row's columns and index. A post of no row, such as a claim, has missing values there."""
    if ROW not in posts:
        return posts
    places = posts.pop(ROW).str.removeprefix("#").fillna("-1").astype("int64").to_numpy()
    if rows_alone:
        order = np.argsort(places, kind="stable")[(places < 0).sum() :]
        posts, places = posts.iloc[order].reset_index(drop=True), places[order]
    rows = pd.concat(frames)
    own, index = _take(rows, places), _take(rows.index.to_frame(), places)
    added = {}
    for name, column in own.items():
        if name not in posts and name != "veracity":  # which a merge with the threads would take for a key
            added[name] = column
        elif name not in _READ and not (name in posts and column.equals(posts[name])):
            added[f"{name}_input"] = column
    posts = pd.concat([posts, pd.DataFrame(added, index=posts.index)], axis=1)
    labels = pd.MultiIndex.from_frame(index) if index.shape[1] > 1 else pd.Index(index.iloc[:, 0])
    # A name that is also a column's would make groupby and merge refuse it.
    return posts.set_axis(labels.set_names([None if name in posts else name for name in rows.index.names]))


def _take(frame: pd.DataFrame, places: "np.typing.NDArray[np.integer]") -> pd.DataFrame:
    if (places < 0).any():  # whole numbers would become floats, and ids lose digits
        exact = frame.select_dtypes(["integer", "bool"], exclude="timedelta").convert_dtypes().dtypes
        frame = frame.astype(exact.to_dict())
    return frame.reset_index(drop=True).reindex(places).reset_index(drop=True)
