"""Markdown and HTML."""

import pytest

from kanwu import formats


def prose(name, source):
    return formats.read(source.encode(), name).text.replace("\ufffc", "_").replace("\n\n", "¶")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("我**们**去*公*[园](/路径 '标题')", "我们去公园"),
        ("> 我们去公\r\n> 园 and\n> more", "我们去公园 and more"),
        ("参见 [手册](a) 的 **第一章** 内容", "参见手册的第一章内容"),
        ("用`代码`和$公式$，![图](a)<https://a.b/中> [[页面]] ~~删~~", "用_和_，____"),
        ("$$\n\\text{中}\n$$\n\n设 $ x \\in 集合 $ 为", "_¶设_为"),
        ("每月$5，每年$50", "每月_5，每年$50"),
        ("---\ntitle: 标题\n---\n正文", "正文"),
        ('+++\r\ntitle = "标题"\r\n+++\r\n正文', "正文"),
        ("上\n\n---\n中\n\n---\n下", "上¶中¶下"),
        ("# 标题 {#锚}\n- [ ] 甲\n- 乙\n  - 丙", "标题¶甲¶乙¶丙"),
        ("|甲|乙|\n|-|-|\n|丙<br>丁|戊|", "甲¶乙¶丙¶丁¶戊"),
        ("```\n代码\n```\n\n    代码\n\n正文[^注]\n\n[^注]: 脚注\n\n[链]: /地址", "正文¶脚注"),
        ("**注意：**不要", "注意：不要"),
        ("> [!NOTE]\n> 提示", "提示"),
        (":::tip 标题\n正文\n:::\n后文", "标题¶正文¶后文"),
        ('!!! note "标题"\n\n    正文\n\n        代码', "正文"),
        ('见{{< ref "中文" >}}和{% 标签 %}', "见_和_"),
        ("按<kbd>回车</kbd>键<!-- 注 -->", "按_键"),
        ("<div title='题'>\n正文\n</div>\n\n<pre>\n码\n\n码\n</pre>", "正文"),
        ("类型 Vec<S> 后\n\n下一段", "类型 Vec_¶下一段"),
    ],
)
def test_markdown_prose(source, expected):
    assert prose("a.MD", source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<title>题</title><p>我<b>们</b>去<A HREF='a>中'>公</A>\n  园<p>下", "题¶我们去公园¶下"),
        ("<script>'<p>码'</script><style>码</style><pre>码<pre>码</pre>码</pre>文", "文"),
        ("用<code>码<b>码</b></code>和<img alt=图>及<svg><text>图</text></svg>", "用_和_及_"),
        ("甲&amp;乙&#20320; 1 < 2", "甲&乙你1 < 2"),
        ("<ruby>汉<rp>(<rt>han</ruby>字<ruby>词<rt>ci</rt></ruby>", "汉字词"),
        ("<a>首页</a>\n<a>关于</a><td>甲<td>乙<br>丙", "首页¶关于¶甲¶乙¶丙"),
        ("<!DOCTYPE html><?php echo '>码' ?>文<!-- 没有结束", "文"),
    ],
)
def test_html_prose(source, expected):
    assert prose("a.html", source) == expected


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", "去**步**散", "去**散**步"),
        ("a.md", "去步\n散了", "去散\n步了"),
        ("a.md", "我*喜*看书", "我*喜欢*看书"),
        ("a.md", "[公圆]和[公圆][]\n\n[公圆]: /a", None),
        ("a.md", "我**门**们", None),
        ("a.html", "公&#22278;", None),
        ("a.html", "我<b>门</b>们", "我<b></b>们"),
    ],
)
def test_edits_beside_markup(fix, name, source, expected):
    assert fix(name, source) == (expected or source)


def test_a_replacement_does_not_become_markup(fix):
    assert fix("a.html", "<p>甲</p>", {"甲": "<b>&"}) == "<p>&lt;b&gt;&amp;</p>"
    assert fix("a.md", "|甲|\n|-|", {"甲": "a|b"}) == "|a\\|b|\n|-|"
    assert fix("a.md", "- 以 JSX", {"以": ""}) == "- 以 JSX"
    assert fix("a.md", "看甲", {"甲": "[a](b)"}) == "看甲"
    assert fix("a.md", "看\\!", {"!": "！"}) == "看\\!"
