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

LANGUAGES = {"zh-CN": "Chinese", "zh-TW": "Chinese (Taiwan)", "zh-HK": "Chinese (Hong Kong)"}

_SOFTWARE = {
    "name": "Kanwu",
    "version": version("kanwu"),
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}
_SAMPLE = 2000


def check(call: Call) -> Response:
    form = call.form
    document = read_annotated(form.get("text"), form.get("data"))
    language = _language(form.get("language"), document.text[:_SAMPLE])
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
        [{"name": name, "code": "zh", "longCode": code} for code, name in LANGUAGES.items()]
    )


def info(_: object) -> Response:
    return json_response({"software": _SOFTWARE})


def max_text_length(call: Call) -> Response:
    return PlainTextResponse(str(call.limits.characters))


def _language(asked: str | None, sample: str) -> dict[str, Any]:
    if not asked:
        raise KanwuError("the parameter 'language' is missing; give zh-CN or auto")
    subtags = asked.replace("_", "-").split("-")
    if subtags[0].lower() not in ("auto", "zh"):
        raise KanwuError(
            f"{asked[:40]!r} is not a language that Kanwu checks; "
            f"choose from auto, {', '.join(LANGUAGES)}"
        )
    detected = "zh-TW" if script.is_traditional(sample, "") else "zh-CN"
    code = named if (named := f"zh-{subtags[-1].upper()}") in LANGUAGES else detected
    han, letters = len(HAN_CHAR.findall(sample)), sum(map(str.isalpha, sample))
    return {
        "name": LANGUAGES[code],
        "code": code,
        "detectedLanguage": {
            "name": LANGUAGES[detected],
            "code": detected,
            "confidence": round(han / max(letters, han, 1), 3),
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
