"""HTML: the text between the tags."""

import html
import re
from collections.abc import Iterable

from kanwu.formats.plain import PlainText
from kanwu.text.edit import OPAQUE

ENTITY = r"&(?:\#[0-9]{1,7};?|\#[xX][0-9A-Fa-f]{1,6};?|[A-Za-z][A-Za-z0-9]{1,31};)"
TEMPLATE = r"\{[{%](?:(?!\{[{%]|\n\s*\n)[^`]){0,500}?[%}]\}+"

# As in a browser, a comment or tag that is never closed runs to the end.
_TOKEN = re.compile(
    rf"""(?P<comment><!--(?:-?>|.*?(?:-->|\Z)))
    |(?P<raw><(?P<kind>script|style|textarea)(?=[\s>])(?!\s*/>).*?(?:</(?P=kind)\s*>|\Z))
    |(?P<between_links></a>\s*+(?=<a[\s>]))
    |(?P<tag><(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?:=\s*+(?:"[^"]*+"?|'[^']*+'?)|[^>])*+>?)
    |(?P<declaration><!\[CDATA\[.*?(?:\]\]>|\Z)|<\?php.*?(?:\?>|\Z)|<[!?][^>]*+>?)
    |(?P<entity>{ENTITY})
    |(?P<template>{TEMPLATE})
    |(?P<wrap>(?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)

_BLOCK = re.compile(
    "address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div"
    "|fieldset|figcaption|figure|footer|form|h[1-6r]|head|header|html|label|legend|li|link|main"
    "|menu|meta|nav|noscript|[ou]l|option|p|pre|section|select|summary|t[dhr]|table|tbody"
    "|template|tfoot|thead|title"
)
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|data|dfn|em|font|i|ins|mark|nobr|o:p|q|r[bpt]|ruby|small|span"
    "|strong|su[bp]|time|u|wbr"
)
_UNREAD = re.compile("code|del|kbd|math|pre|r[pt]|s|samp|strike|svg|tt|var")


class Html(PlainText):
    def _read(self) -> None:
        self._comment_spans: list[tuple[int, int]] = []
        self._unread: list[str] = []
        """The element whose content is being passed over, once for each level that is open."""
        self._read_markup()

    def _read_markup(self) -> None:
        self._read_html(0, len(self.source))

    def _read_html(self, start: int, end: int) -> None:
        for token in _TOKEN.finditer(self.source, start, end):
            self._copy(start, token.start())
            start = token.end()
            match token.lastgroup:
                case "comment":
                    self._comment_spans.append(token.span())
                case "tag" if token["slash"]:
                    self._close(token["name"].lower())
                case "tag":
                    self._open(token["name"].lower())
                    if token[0].endswith("/>"):
                        self._close(token["name"].lower())
                case "between_links" if not self._unread:
                    self.prose.end_paragraph()
                case "entity":
                    self._stand_in(html.unescape(token[0]))
                case "template":
                    self._stand_in(OPAQUE)
                case "wrap" if not self._unread:
                    self.prose.wrap()
        self._copy(start, end)

    def _open(self, name: str) -> None:
        """Any element that is neither a block nor inline text, such as an image, is one word."""
        if _BLOCK.fullmatch(name):
            self.prose.end_paragraph()
        elif not _INLINE.fullmatch(name):
            self._stand_in(OPAQUE)
        if name in self._unread[:1] or (not self._unread and _UNREAD.fullmatch(name)):
            self._unread.append(name)

    def _close(self, name: str) -> None:
        if name == "ruby" and self._unread[:1] in (["rp"], ["rt"]):  # Their end tags are optional.
            self._unread.clear()
        elif name in self._unread[:1]:
            self._unread.pop()
        if _BLOCK.fullmatch(name):
            self.prose.end_paragraph()

    def _copy(self, start: int, end: int) -> None:
        """Spaces that pad markup, as in 参见 <a>手册</a> 第一章, are no pause in the sentence."""
        text = self.source[start:end]
        if self._unread or not text:
            return
        if text[0] == " ":
            self.prose.wrap()
        self.prose.add(text.strip(" "), end - len(text.lstrip(" ")))
        if text[-1] == " ":
            self.prose.wrap()

    def _stand_in(self, text: str) -> None:
        if not self._unread:
            self.prose.stand_in(text)

    def _comments(self) -> Iterable[tuple[int, int]]:
        return self._comment_spans

    def _escape(self, text: str) -> str:
        return html.escape(text, quote=False)
