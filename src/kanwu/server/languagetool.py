"""Version 2 of LanguageTool's HTTP protocol."""

from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

from starlette.responses import PlainTextResponse, Response

from kanwu.checker.dictionary import RULES
from kanwu.checker.settings import require_known
from kanwu.errors import KanwuError
from kanwu.server.annotated import read_annotated
from kanwu.server.calls import Call, json_response
from kanwu.server.matches import CATEGORIES, matches
from kanwu.text import script
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import Edit
from kanwu.text.english_sentences import english_sentences

LANGUAGES = {
    "zh-CN": "Chinese",
    "zh-TW": "Chinese (Taiwan)",
    "zh-HK": "Chinese (Hong Kong)",
    "en": "English",
    "en-US": "English (US)",
    "en-GB": "English (GB)",
    "en-AU": "English (Australian)",
    "en-CA": "English (Canadian)",
    "en-NZ": "English (New Zealand)",
    "en-ZA": "English (South African)",
}
"""Whichever is asked for, each sentence is checked in its own language."""

_SOFTWARE = {
    "name": "Kanwu",
    "version": version("kanwu"),
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}
_SAMPLE = 2000
_LETTERS_A_CHARACTER = 3
"""About so many Latin letters say as much as a Chinese character."""


def check(call: Call) -> Response:
    form = call.form
    document = read_annotated(form.get("text"), form.get("data"))
    language = _language(form, document.text[:_SAMPLE])
    level, mode = form.get("level", "default"), form.get("mode", "all")
    require_known("level", [level], ("default", "picky"))
    require_known("mode", [mode], ("all", "allButTextLevelOnly", "textLevelOnly"))
    is_enabled = _switches(form)
    # Clients send the ids of LanguageTool's own rules too.
    disable = _ids(form, "disabledRules").intersection(RULES)
    # The browser add-on asks once in each of the two partial modes, and joins the answers.
    text = "" if mode == "textLevelOnly" else document.text
    edits = usual = call.check(text, disable=disable)
    if level == "picky":
        edits = call.check(text, disable=disable, level="thorough")
    starts = {edit.start for edit in usual}
    found = [(edit, edit.start not in starts) for edit in edits if is_enabled(edit)]
    most = call.limits.matches
    return json_response(
        {
            "software": _SOFTWARE,
            "warnings": {"incompleteResults": len(found) > most},
            "language": language,
            "matches": list(matches(document, found[:most])),
        }
    )


def languages(_: object) -> Response:
    return json_response(
        [{"name": name, "code": code[:2], "longCode": code} for code, name in LANGUAGES.items()]
    )


def info(_: object) -> Response:
    return json_response({"software": _SOFTWARE})


def max_text_length(call: Call) -> Response:
    return PlainTextResponse(str(call.limits.characters))


def _language(form: Mapping[str, str], sample: str) -> dict[str, Any]:
    if not (asked := form.get("language")):
        raise KanwuError("the parameter 'language' is missing; give zh-CN, en-US or auto")
    subtags = asked.replace("_", "-").split("-")
    if (language := subtags[0].lower()) not in ("auto", "zh", "en"):
        raise KanwuError(
            f"{asked[:40]!r} is not a language that Kanwu checks; "
            f"choose from auto, {', '.join(LANGUAGES)}"
        )
    preferred = sorted(_ids(form, "preferredVariants").intersection(LANGUAGES))
    variants = {
        "zh": "zh-TW" if script.is_traditional(sample, "") else "zh-CN",
        "en": next((code for code in preferred if code.startswith("en-")), "en-US"),
    }
    han = len(HAN_CHAR.findall(sample))
    english = sum(end - start for start, end in english_sentences(sample)) / _LETTERS_A_CHARACTER
    detected = variants["en" if english > han else "zh"]
    named = "-".join([language, *(subtag.upper() for subtag in subtags[1:][-1:])])
    code = named if named in LANGUAGES else variants.get(language, detected)
    other = (sum(map(str.isalpha, sample)) - han) / _LETTERS_A_CHARACTER
    return {
        "name": LANGUAGES[code],
        "code": code,
        "detectedLanguage": {
            "name": LANGUAGES[detected],
            "code": detected,
            "confidence": round(max(han, english) / max(han + max(english, other), 1), 3),
        },
    }


def _switches(form: Mapping[str, str]) -> Callable[[Edit], bool]:
    rules, categories = _ids(form, "enabledRules"), _ids(form, "enabledCategories")
    off = _ids(form, "disabledCategories")
    only = form.get("enabledOnly", "").lower() in ("true", "yes")
    if only and (off or _ids(form, "disabledRules")):
        raise KanwuError("enabledOnly cannot go with disabledRules or disabledCategories")
    if only and not (rules or categories):
        raise KanwuError("enabledOnly needs enabledRules or enabledCategories")

    def is_enabled(edit: Edit) -> bool:
        category = CATEGORIES[edit.kind].id
        return edit.rule in rules or (category in categories if only else category not in off)

    return is_enabled


def _ids(form: Mapping[str, str], name: str) -> frozenset[str]:
    return frozenset(form.get(name, "").replace(",", " ").split())
