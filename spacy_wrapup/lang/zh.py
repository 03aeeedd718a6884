"""Chinese. Its pipelines give no morphology."""

from spacy_wrapup.lang.profile import Profile, words

PROFILE = Profile(
    yes=words("是 有"),
    no=words("否 无 不是"),
    questions={"text": "{}是什么？", "date": "{}是什么时候？", "number": "{}是多少？"},
    at=words("于 在"),
    about=words("约 大约 近"),
    bounds=words("超过 至少 不到"),
    until=("至", "到"),
    days={"前天": -2, "昨天": -1, "昨日": -1, "今天": 0, "今日": 0, "明天": 1, "后天": 2},
    units={"元": "CNY", "元人民币": "CNY"},
    by=words("被 由"),
    passives=words("被"),
    negatives=words("不 未 没 没有 无 并未 尚未"),
    doubts=words("如果 若 是否 可能 或许"),
)
