"""The nginx example of docs/deployment.md, as it is printed there, in a real nginx."""

import base64
import hashlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from benchmarks.server import free_port, is_listening, wait_for
from tests.browser.visitor import Visitor, new_context
from tests.support import ROOT

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
LOGIN = {"username": "student", "password": "open sesame"}
CONFIGURATION = """
daemon off;
master_process off;
pid {folder}/pid;
events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen 127.0.0.1:{port};
        {location}
    }}
}}
"""


@pytest.fixture
def proxy(server):
    if not NGINX:
        pytest.skip("there is no nginx")
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        digest = base64.b64encode(hashlib.sha1(LOGIN["password"].encode()).digest()).decode()
        (folder / "logins").write_text(f"{LOGIN['username']}:{{SHA}}{digest}\n")
        manual = (ROOT / "docs" / "deployment.md").read_text()
        [location] = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
        location = location.replace("/etc/nginx/catlab.htpasswd", str(folder / "logins"))
        location = location.replace(":8501", f":{server.port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "\n".join(f"{kind}_temp_path {folder};" for kind in kinds)
        text = CONFIGURATION.format(
            folder=folder, port=port, location=location, temporary=temporary
        )
        (folder / "nginx.conf").write_text(text)
        with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
            try:
                wait_for(lambda: is_listening(port), 20)
                yield f"http://127.0.0.1:{port}"
            finally:
                nginx.terminate()


def test_a_login_a_websocket_and_an_upload_pass_through(browser, proxy):
    with browser.new_context() as stranger:
        assert stranger.request.get(proxy).status == 401
        assert stranger.request.get(f"{proxy}/_stcore/stream").status == 401

    with new_context(browser, charts=False, http_credentials=LOGIN) as student:
        visitor = Visitor(student.new_page(), f"{proxy}/data")
        rows = b"".join(b"shop %d,%d\n" % (n % 50, n * 7 % 1_000) for n in range(200_000))
        visitor.upload(b"shop,price\n" + rows, "mine.csv")  # over nginx's default of 1 MB
        visitor.sees("200,000")
        visitor.page.reload()
        visitor.sees("mine.csv")
