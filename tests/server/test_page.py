"""The page, in Chromium."""

import os
import shutil
import zipfile

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

TEXT = "😀他很建康。\n我去图书看书，很高心。"
FIXED = "😀他很健康。\n我去图书馆看书，很高兴。"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page. It may throw no error and load nothing from elsewhere."""
    faults = []

    def visit(client, path="", **options):
        address = str(client.base_url)
        page = browser.new_context(**{"locale": "en-US"} | options).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address + path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(client, visit):
    return visit(client)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_marks(page, *marked):
    expect(page.locator("aside")).to_have_attribute("aria-busy", "false")
    expect(page.locator("mark")).to_have_text(list(marked))


def write(page, text=TEXT, marked=("建", "书", "心")):
    page.fill("#text", text)
    expect_marks(page, *marked)


def click_mark(page, index):
    box = page.locator("mark").nth(index).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_accept_undo_and_copy(client, visit):
    page = visit(client, permissions=["clipboard-read", "clipboard-write"])
    write(page)
    click_mark(page, 0)
    expect(page.locator("#card")).to_contain_text("应为“健康”")
    button(page, "Accept").click()
    expect_marks(page, "书", "心")
    button(page, "Accept all").click()
    button(page, "Copy").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == FIXED
    button(page, "Undo").click()
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_value(TEXT)
    page.keyboard.press("Control+Shift+z")
    expect(page.locator("#text")).to_have_value(TEXT.replace("建", "健"))


def test_what_is_ignored_stays_so_as_the_text_moves(page):
    write(page)
    click_mark(page, 2)
    button(page, "Ignore").click()
    page.keyboard.press("Control+Home")
    page.keyboard.insert_text("你也很高心。")
    expect_marks(page, "心", "建", "书")
    button(page, "Accept all").click()
    expect_marks(page)
    expect(page.locator("#text")).to_have_value("你也很高兴。" + FIXED.replace("兴", "心"))


def test_the_dictionary_lasts_and_can_be_undone(page):
    write(page)
    click_mark(page, 0)
    button(page, "Add 建康 to dictionary").click()
    button(page, "Undo").click()
    expect_marks(page, "建", "书", "心")
    page.keyboard.press("Control+y")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    write(page, marked=("书", "心"))
    button(page, "Dictionary").click()
    button(page, "Remove 建康").click()
    expect_marks(page, "建", "书", "心")


def test_by_keyboard_alone(page):
    page.keyboard.insert_text(TEXT)
    expect_marks(page, "建", "书", "心")
    for key in ["Control+Home", "F8", "Enter", "Tab", "Enter", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#text")).to_be_focused()
    expect(page.locator("#text")).to_have_value(FIXED.replace("馆", ""))
    for key in ["Control+z", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(button(page, "Accept")).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.insert_text("啊")
    expect(page.locator("#text")).to_have_value(FIXED.replace("馆", "").replace("兴", "心啊"))


def test_an_input_method_is_left_to_compose(page, model):
    write(page, "很高心。", ["心"])
    page.keyboard.press("Control+Home")
    browser = page.context.new_cdp_session(page)
    for typed in ["jian", "jian kang", "建kang"]:
        caret = {"selectionStart": len(typed), "selectionEnd": len(typed)}
        browser.send("Input.imeSetComposition", {"text": typed, **caret})
        page.wait_for_timeout(400)
    expect(page.locator("mark")).to_have_text(["心"])
    browser.send("Input.insertText", {"text": "建康"})
    expect_marks(page, "建", "心")
    expect(page.locator("#text")).to_have_value("建康很高心。")
    assert model.read == ["很高心。", "建康很高心。"]
    page.keyboard.press("Control+z")
    assert "a" not in page.input_value("#text")


def test_a_late_answer_is_dropped(page, model):
    page.fill("#text", "请稍等，他很建康。")
    page.wait_for_event("request")
    write(page, "很高心。", ["心"])
    model.go_on.set()
    page.wait_for_timeout(300)
    expect_marks(page, "心")


def test_text_stays_text(page):
    text = "<img src=x onerror=alert(1)></textarea><b>建康</b>&amp;"
    write(page, text, ["建"])
    page.click("#list button")
    expect(page.locator("#mirror")).to_have_text(text)
    assert page.locator("main img, main b").count() == 0


@pytest.mark.parametrize("width", [320, 1280])
def test_marks_lie_under_their_text_and_nothing_overflows(client, visit, width):
    page = visit(client, viewport={"width": width, "height": 4000}, color_scheme="dark")
    text = (
        "（“引文”），a long_English word\t和😀  空格。" * 20 + "\n\n" + "x" * 200 + "他很建康。\n"
    )
    page.fill("#text", text)
    expect(page.locator("mark").last).to_have_text("建")
    click_mark(page, -1)
    assert page.evaluate("text.value.slice(text.selectionStart)") in ("建康。\n", "康。\n")
    assert page.evaluate("text.scrollHeight - text.clientHeight") == 0
    assert page.evaluate("document.documentElement.scrollWidth") == width
    expect(page.locator("#card")).to_be_in_viewport(ratio=1)
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 22, 21)")


def test_a_dropped_markdown_file(page):
    write(page)
    source = "# 标题\r\n\r\n😀他很**建**康，很高心。`建康`\r\n"
    files = page.evaluate_handle(
        """source => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([source], "<b>稿.md"));
            return transfer;
        }""",
        source,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect_marks(page, "建", "心")
    expect(page.locator("#file-name")).to_have_text("<b>稿.md")
    click_mark(page, 0)
    button(page, "Ignore").click()
    with page.expect_download() as download:
        button(page, "Download").click()
    assert download.value.path().read_bytes() == source.replace("心", "兴").encode()
    button(page, "Close file").click()
    expect(page.locator("#text")).to_have_value(TEXT)


def test_word_files_good_and_bad(page, tmp_path):
    (path := tmp_path / "稿.docx").write_bytes(b"PK\3\4")
    page.set_input_files("#file", path)
    expect(page.get_by_role("alert")).to_contain_text("稿.docx")
    document = docx.Document()
    document.add_paragraph("他很建康。")
    document.save(path)
    page.set_input_files("#file", path)
    with page.expect_download() as download:
        button(page, "Download").click()
    assert download.value.suggested_filename.endswith(".docx")
    assert b"<w:ins " in zipfile.ZipFile(download.value.path()).read("word/document.xml")


def test_language_and_level(client, visit):
    page = visit(client, locale="zh-CN")
    write(page, "我在公圆。", [])
    expect(page.locator("#status")).to_have_text("没有发现问题")
    page.select_option("#level", "thorough")
    button(page, "English").click()
    expect(page.locator("#status")).to_have_text("1 suggestion")


def test_the_key_is_asked_for(start, visit):
    page = visit(start(key="sesame"))
    page.fill("#text", TEXT)
    page.fill("#key", "sesame")
    page.keyboard.press("Enter")
    expect_marks(page, "建", "书", "心")


def test_a_failure_is_not_shown_as_a_clean_text(page):
    page.context.set_offline(True)
    page.fill("#text", TEXT)
    expect(page.locator("#status")).to_have_text("Not checked")
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect_marks(page, "建", "书", "心")


def test_the_openapi_page_makes_a_request(client, visit):
    page = visit(client, "/docs")
    page.locator(".opblock-summary").first.click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("应为“健康”")
