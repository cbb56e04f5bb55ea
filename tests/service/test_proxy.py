import subprocess
from contextlib import closing, contextmanager

import pytest
import trustme

from lessontag.catalogue import accounts
from lessontag.settings import Settings
from tests.lessons import EN
from tests.running import Client
from tests.school import School
from tests.servers import free_port, is_listening, program, wait_for

FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/elsewhere", "SCRIPT_NAME": "/signin"}


@contextmanager
def nginx(folder, port, upstream):
    """The location block is the one in docs/running.md."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    scratch = " ".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
        http {{ access_log off; {scratch}
            server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate {folder}/site.pem; ssl_certificate_key {folder}/site.pem;
                location /tags/ {{ proxy_pass {upstream}; client_max_body_size 4100m; }}
            }}
        }}""")
    with subprocess.Popen([program("nginx"), "-e", folder / "error.log", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for(lambda: is_listening(port))
            yield str(folder / "authority.pem")
        finally:
            process.terminate()


@pytest.mark.parametrize("slash", ["", "/"], ids=["sub-path passed on", "sub-path stripped"])
def test_sign_in_and_a_large_upload_behind_nginx_with_https_and_a_sub_path(serve, tmp_path, slash):
    outer, inner = free_port(), free_port()
    public = f"https://127.0.0.1:{outer}/tags"
    service = serve(("--port", str(inner)), public_url=f"{public}/")
    with nginx(tmp_path, outer, f"http://127.0.0.1:{inner}{slash}") as authority, Client(public) as browser:
        browser.verify = authority
        page = browser.get(service.link, headers=FORWARDED)
        assert (page.status_code, page.url) == (200, f"{public}/")
        (cookie,) = browser.cookies
        assert (cookie.secure, cookie.path) == (True, "/tags")
        assert 'href="/tags/static/lessontag.css"' in page.text
        assert browser.get(f"{public}/static/lessontag.css").ok

        browser.headers["X-CSRF-Token"] = page.text.split('data-token="')[1].partition('"')[0]
        large = f"<html><p>{EN.text}</p><script>{'var padding = 1;' * 2_500_000}</script>".encode()
        reply = browser.api("POST", files={"file": ("large.html", large)})
        assert reply.headers["Location"] == f"/tags/api/v1/resources/{reply.json()['id']}"
        assert browser.settled(reply.json()["id"])["subject"]["id"] == EN.subject
        assert browser.api("GET", f"/{reply.json()['id']}/file").content == large


@pytest.mark.parametrize(("proxies", "believed"), [(None, False), ("127.0.0.2", False), ("::1, 127.0.0.0/31", True)])
def test_forwarded_headers_count_only_from_a_configured_proxy(tmp_path, proxies, believed):
    with closing(School(Settings(home=tmp_path, trusted_proxies=proxies or ""), None)) as school:
        token = school.do(accounts.invite, "teacher", None)
        reply = school.app.test_client().get(f"/signin/{token}", headers=FORWARDED)
    assert reply.headers["Location"] == ("/elsewhere/" if believed else "/")
    assert ("Secure" in reply.headers["Set-Cookie"]) == believed
