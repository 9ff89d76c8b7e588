"""What learners of Chinese are known to do, whatever the pairs at hand show."""

_DROPPED = """
了 着 过 的 地 得 把 被 是 有 在 会 能 要 就 才 都 也 还 很 更 对 给 从 向 和 与 为 以
而 却 到 上 中 里 下 时 后 来 去 起来 出 个 一个 一 这 那 其 所 们 人 我 他 我们 他们
自己 可以 的话 让 使
"""
DROPPED = frozenset(_DROPPED.split())
"""Words that are left out."""

NEEDLESS = {
    "了": ("v", ""),
    "着": ("v", ""),
    "过": ("v", ""),
    "到": ("v", ""),
    "的": ("a n v r m", ""),
    "地": ("d", "v"),
    "们": ("n", ""),
    "上": ("n", ""),
    "里": ("ns", ""),
    "是": ("n r d", "a d v"),
    "有": ("r d", "v"),
    "在": ("x", "t n f s r"),
    "很": ("n r d", "a z i"),
    "就": ("r n", "v d"),
    "会": ("r d", "v"),
    "都": ("r n", "v"),
    "被": ("n r d", "v"),
    "把": ("x", "n"),
    "使": ("x", "r"),
    "对": ("x", "r n"),
    "一个": ("v", "n"),
}
"""Words that are added: the parts of speech before and after each. Nothing stands for any."""

_CONFUSED = """
了 着 过 | 了 的 | 的 地 得 | 不 没 没有 | 不 别 | 把 被 让 使 | 把 对 | 使 令 给
会 能 可以 | 会 要 | 能 可能 | 要 想 应该 | 就 才 | 就 都 也 | 再 又 还 | 也 还
很 太 更 真 | 很 比较 最 | 是 有 在 | 对 给 向 跟 | 对 对于 关于 | 在 从 到 | 从 离
往 向 | 为 为了 因为 | 由 由于 从 | 按照 根据 通过 | 用 以 | 和 也 而且 | 和 或者
还是 或者 | 但是 而且 所以 | 而 却 但 | 虽然 即使 尽管 | 不管 尽管 | 只有 只要
如果 因为 | 不但 虽然 | 以后 后来 然后 | 上 里 中 下 | 来 去 | 到 得 | 起来 出来 下来
个 位 名 | 个 件 条 张 本 只 | 个 种 项 份 | 个 家 所 座 | 次 遍 场 顿 | 二 两 | 这 那
这样 这么 这些 | 什么 怎么 | 吗 呢 吧 | 他 她 它 | 我 我们 | 他 他们 | 一点 有点
时间 时候 | 知道 认识 了解 | 了解 理解 | 以为 认为 | 觉得 感觉 感到 | 经验 经历
发生 产生 出现 | 发现 发明 | 提高 增加 增长 | 改变 变化 | 变 变成 成为 | 做 作 当
说 讲 告诉 | 看 看见 见面 | 帮助 帮忙 | 参加 参观 | 访问 参观 | 得到 受到 收到
造成 形成 导致 | 保持 保护 维持 | 适合 合适 | 一直 一向 | 常常 往往 | 刚 刚才
突然 忽然 | 大 多 高 | 小 少 低 | 方法 方式 办法 | 情况 状况 状态 | 希望 愿望
满意 满足 | 关心 关注 | 继续 连续 持续
"""
CONFUSED = [group.split() for line in _CONFUSED.strip().splitlines() for group in line.split("|")]
"""Each word of a group is written for the others."""
