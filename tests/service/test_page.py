from playwright.sync_api import expect, sync_playwright

from tests import documents
from tests.lessons import EN, ZH
from tests.servers import program

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("#upload").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_person_drops_a_file_sees_its_labels_and_filters_by_age(serve):
    service = serve()
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program("chromium")) as browser:
        page, faults = browser.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.goto(service.address)
        expect(page.get_by_role("heading")).to_have_text("Sign in with a link")
        page.goto(service.link)
        expect(page.get_by_text("The catalogue is empty")).to_be_visible()

        page.evaluate(DROP, ["运动.rtf", list(documents.rtf(ZH.text))])
        expect(page.locator(".label.subject")).to_have_text("Physics")
        markup = "<img src=x onerror=alert(1)>"
        files = {f"{markup}.txt": f"{EN.text} {markup}".encode(), "empty.txt": b"", "locked.odt": documents.encrypted()}
        page.set_input_files("[type=file]", [{"name": n, "mimeType": "a/b", "buffer": b} for n, b in files.items()])
        expect(page.locator("#uploads")).to_have_text("empty.txt: The file is empty.")
        expect(page.locator(".resource .error")).to_contain_text("encrypted")
        expect(page.locator(".label.subject")).to_have_text(["Mathematics", "Physics"])

        for age, titles in ((ZH.right_age, ["运动"]), (EN.right_age, [markup]), (4, [])):
            page.get_by_label("Age", exact=True).fill(str(age))
            page.get_by_role("button", name="Search").click()
            expect(page.locator(".resource h3")).to_have_text(titles)
        page.get_by_label("Age", exact=True).fill("eight")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not an age")

        page.get_by_role("link", name="Clear the search").click()
        page.get_by_role("link", name="Lower secondary").click()
        expect(page.locator(".resource h3")).to_have_text(["运动"])
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading")).to_have_text("Sign in with a link")
        assert faults == []
