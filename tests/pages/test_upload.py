from playwright.sync_api import expect

from tests import documents
from tests.lessons import EN, RU, ZH
from tests.pages.site import assert_usable

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("#upload").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
MARKUP = "<img src=x onerror=alert(1)>"


def choose(site, page, files, stored):
    page.set_input_files("[type=file]", [{"name": n, "mimeType": "a/b", "buffer": b} for n, b in files.items()])
    expect(page.locator("[data-waiting]")).to_have_count(stored)
    site.school.work()


def test_each_file_gets_its_labels_or_its_reason_and_can_be_tried_again(site):
    page = site.visit("/upload", "author", ["8A"])
    page.evaluate(DROP, ["运动.rtf", list(documents.rtf(ZH.text))])
    course = documents.zipped({"урок.txt": RU.text, "broken.pdf": b"%PDF-1.4"})
    files = {f"{MARKUP}.txt": EN.text.encode(), "empty.txt": b"", "locked.odt": documents.encrypted(), "c.zip": course}
    choose(site, page, files, stored=4)
    expect(page.locator(".label.subject")).to_have_text(["Mathematics", "Language and literature", "Physics"])
    expect(page.locator(".error:visible")).to_contain_text(["The file is empty.", "encrypted"])
    expect(page.get_by_role("link", name="2 resources inside")).to_be_visible()
    expect(page.get_by_text("broken.pdf")).to_be_visible()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    assert site.school.admin.search()["facets"]["course"] == {"8A": 6}
    assert_usable(page)

    page.locator(".card", has_text="locked").get_by_role("button", name="Try again").click()
    expect(page.get_by_text("Reading and tagging…")).to_be_visible()
    site.school.work()
    page.reload()
    expect(page.locator("#summary")).to_have_text("Done: 4 of 4")


def test_a_file_of_the_same_name_replaces_the_earlier_one_only_if_asked(site):
    page = site.visit("/upload", locale="ru")
    choose(site, page, {"a.txt": ZH.text.encode()}, stored=1)
    for button, subjects in (("Заменить", ["Математика"]), ("Оставить оба", ["Математика"] * 2)):
        choose(site, page, {"a.txt": EN.text.encode()}, stored=0)
        page.get_by_role("button", name=button).click()
        expect(page.locator("[data-waiting]")).to_have_count(1)
        site.school.work()
        expect(page.locator(".label.subject")).to_have_text(subjects)
    choose(site, page, {"empty.txt": b""}, stored=0)
    expect(page.get_by_role("alert")).to_have_text("Файл пуст.")


def test_a_person_changes_language_signs_out_and_is_shown_the_way_back_in(site):
    page = site.visit("/upload", name="Teacher")
    page.get_by_text("Teacher").click()
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("上传")
    page.goto("/language/en?next=//elsewhere.invalid/")
    assert page.url == f"{site.address}/"
    page.goto("/nowhere")
    expect(page.get_by_role("heading", level=1)).to_have_text("There is nothing here")
    page.get_by_text("Teacher").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in again")
    assert_usable(page)
