"""Recognises people's names from the words round them."""

import re

from kanwu.text.chars import HAN
from kanwu.text.words import NAME_TAGS, covering, words

SURNAME = re.compile(
    "欧阳|司马|上官|诸葛|司徒|东方|皇甫|慕容|["
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁"
    "任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严"
    "莫孔常向汤康易乔赖文施洪温季章鲁葛伍庞邢俞翟蓝聂齐申殷焦岳柳祝纪耿涂樊兰梅童倪颜牛庄管毕甘欧包尚"
    "舒阮柯曲盛苗凌裴霍翁冉骆靳柴喻祁蒲滕屈饶牟艾穆卓古吉缪项芦褚娄窦戚岑景卜冷席卫米柏宗瞿桂佟臧闵傅萧"
    "]"
)
_TITLES = (
    "记者|作者|教授|老师|医生|医师|律师|经理|主任|书记|主席|总监|总裁|队长|局长|院长|校长|市长|县长|"
    "部长|所长|董事长|警官|民警|同学|同志|先生|女士|小姐|博士|师傅"
)
_BEFORE = re.compile(
    f"(?:{_TITLES}|负责人|创始人|发言人|主持人|被告人?|原告|村民|市民|居民|选手|球员|演员|导演|歌手|"
    "作家|学生|儿子|女儿|妻子|丈夫|朋友|同事|叫做?|名为|姓名[：:]|联系人[：:])$"
)
_AFTER = re.compile(f"{_TITLES}|说|表示|介绍|告诉|认为|指出|坦言|（化名")
_ROLE = re.compile(
    "[人者员师生家长官手工友客民主子孩童士方理板事警户居兵将帝王爷哥弟姐妹叔伯父母爸妈儿女男汉匠贩"
    "商机徒犯总授席宝婴伴侣偶象亲桌司导练督神鬼猫狗]$"
)
_ALSO_ROLES = {
    "会计",
    "编辑",
    "教授",
    "经理",
    "导演",
    "书记",
    "翻译",
    "助理",
    "领导",
    "主管",
    "代表",
    "司机",
    "保姆",
    "谁",
    "有人",
    "别人",
    "对方",
}
_NAME_START = re.compile(f"(?=({SURNAME.pattern})[{HAN}])")
_DOTTED = re.compile(f"[{HAN}]{{1,3}}[·•・][{HAN}]{{1,3}}")


def name_at(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, in simplified characters, is part of a person's name."""
    spans = [match.span() for match in _DOTTED.finditer(text)]
    guessed = words(text, guess=True)
    for match in _NAME_START.finditer(text):
        first = match.start()
        for last in range(match.end(1) + 1, min(match.end(1) + 2, len(text)) + 1):
            introduced = _BEFORE.search(text, 0, first) is not None
            followed = _AFTER.match(text, last) is not None
            found = covering(guessed, first, last)
            whole = len(found) == 1 and found[0][:2] == (first, last)
            named = whole and found[0].tag in {*NAME_TAGS, "x"}
            closed = followed or not text[last : last + 1].isalpha()
            if (named and (introduced or followed)) or (
                introduced and closed and _odd(text[first:last])
            ):
                spans.append((first, last))
    return any(first < end and start < last for first, last in spans)


def _odd(name: str) -> bool:
    """Whether `name` holds no ordinary word."""
    return all(word.end - word.start == 1 or word.tag in NAME_TAGS for word in words(name))


def is_role(word: str) -> bool:
    """Whether a word in simplified characters may be a common noun for a person, such as 会计."""
    return word in _ALSO_ROLES or (bool(_ROLE.search(word)) and words(word)[-1].tag[0] in "njl")
