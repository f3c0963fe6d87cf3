"""TLS on the daemon's ports, with the certificate that it makes or with the user's."""

import http.client
import json
import shutil
import ssl
import stat
import subprocess

import pytest

from bench.scripted_server import say
from socket_helpers import ON, EdgeSite, fingerprint, is_served

USERS_OWN = {"edge.tls_certificate": "cert.pem", "edge.tls_key": "key.pem"}


@pytest.fixture
def openssl(user):
    """Runs it beside the settings, where `cert.pem` and `key.pem` are then a pair."""
    if not shutil.which("openssl"):
        pytest.skip("the openssl program is not installed")

    def run(arguments):
        command = ["openssl", *arguments.split()]
        return subprocess.run(command, cwd=user.config.parent, check=True, capture_output=True).stdout

    run(making("cert.pem", "key.pem"))
    return run


def making(certificate, key, kind="ec -pkeyopt ec_paramgen_curve:P-256"):
    return (
        f"req -x509 -nodes -days 9 -subj /CN=desk -addext subjectAltName=IP:127.0.0.1 -newkey {kind} "
        f"-keyout {key} -out {certificate}"
    )


def kept_file(user):
    return user.home / ".local/share/local-automata/tls.pem"


def test_both_ports_speak_plainly_and_with_tls_that_verifies(user):
    with EdgeSite(user, **{"web.host_names": ["desk.example.test:8443"]}) as site:
        for port in [site.port, site.edge_port]:
            for tls in [False, True]:
                assert site.ask(port, "/api/info", site.authorised, tls).json["edge"]
        for name in ["localhost", "::1", "desk.example.test"]:
            assert site.certificate(name) == site.certificate()
        with pytest.raises(ssl.SSLCertVerificationError):
            site.certificate("other.test")
        older = site.tls()
        older.maximum_version = ssl.TLSVersion.TLSv1_2
        with older.wrap_socket(site.dial(site.port), server_hostname="localhost") as connection:
            assert connection.version() == "TLSv1.2"


def test_one_tls_connection_carries_long_requests_and_replies_and_a_stream(user, server):
    long_reply = " ".join(f"word{number}" for number in range(6000))
    server.script += [say(long_reply)]
    with EdgeSite(user) as site:
        connection = http.client.HTTPConnection("127.0.0.1", site.port)
        connection.sock = site.dial(site.port, tls=True)
        connection.request("POST", "/chat", json.dumps({"message": "Hi"}).ljust(1 << 20), site.authorised)
        assert json.load(connection.getresponse())["response"] == long_reply
        for _ in range(50):
            connection.request("GET", "/api/info", headers=site.authorised)
            assert json.load(connection.getresponse())["daemon"]
        connection.request("GET", "/api/events?conversation=main", headers=site.authorised)
        first = next(line for line in connection.getresponse() if line.startswith(b"data: "))
        assert long_reply.encode() in first
        connection.close()


def test_a_cookie_set_over_tls_is_secure_and_leaves_the_plain_one_alone(user):
    with EdgeSite(user) as site:
        plain, secure = (
            site.ask(site.edge_port, f"/voice?token={site.token}", tls=tls).headers["Set-Cookie"].split("; ")
            for tls in [False, True]
        )
        assert "Secure" in secure and "HttpOnly" in secure and "Secure" not in plain
        assert secure[0] == f"__Host-{plain[0]}"
        own = site.sign_in(tls=True) | {"Origin": f"https://127.0.0.1:{site.port}"}
        assert site.ask(site.port, "/api/info", own, tls=True).status == 200


def test_our_certificate_is_what_ios_and_android_ask_for(user, openssl):
    with EdgeSite(user) as site:
        (user.config.parent / "issuer.der").write_bytes(site.trusted)
    shown = openssl(f"x509 -noout -text -in {kept_file(user)}").decode()
    for wanted in [
        "ecdsa-with-SHA256",
        "P-256",
        "TLS Web Server Authentication",
        "DNS:localhost",
        "CA:FALSE",
    ]:
        assert wanted in shown
    start, end = openssl(f"x509 -noout -dates -in {kept_file(user)}").decode().splitlines()
    life = ssl.cert_time_to_seconds(end.split("=")[1]) - ssl.cert_time_to_seconds(start.split("=")[1])
    assert 365 < life / 86400 <= 825
    assert b"CA:TRUE" in openssl("x509 -noout -text -inform der -in issuer.der")
    assert kept_file(user).read_text().count("BEGIN PRIVATE KEY") == 1, "the authority's key is not kept"


def test_our_certificate_is_private_and_lasts_until_it_no_longer_fits(user):
    def shown(**settings):
        with EdgeSite(user, **settings) as site:
            return site.certificate()

    first = shown()
    assert stat.S_IMODE(kept_file(user).stat().st_mode) == 0o600
    assert shown() == first
    second = shown(**{"web.host_names": ["desk.example.test"]})
    assert first != second == shown()
    kept_file(user).write_text(kept_file(user).read_text()[:600])
    assert shown() != second


@pytest.mark.parametrize("form", ["two files", "one file", "pasted on Windows", "rsa"])
def test_the_users_certificate_is_served(user, openssl, form):
    certificate, key = user.config.parent / "cert.pem", user.config.parent / "key.pem"
    if form == "rsa":
        openssl(making("cert.pem", "key.pem", "rsa:2048"))
    trusted = certificate.read_text()
    settings = dict(USERS_OWN)
    if form == "one file":
        certificate.write_text(f"Bag Attributes\n{key.read_text()}{trusted}")
        del settings["edge.tls_key"]
    if form == "pasted on Windows":
        for file in [certificate, key]:
            file.write_bytes(("\ufeff  " + file.read_text().strip().replace("\n", " \r\n\r\n  ")).encode())
    with EdgeSite(user, trusted, **settings) as site, site.device(tls=True) as device:
        assert is_served(device)
        pairing = site.get("/api/pairing")
        assert pairing["fingerprint"] == fingerprint(ssl.PEM_cert_to_DER_cert(trusted))
        assert "certificate_url" not in pairing and "warning" not in pairing
        assert site.ask(site.edge_port, "/certificate.crt").status == 404
    assert not kept_file(user).exists()


def test_a_renewed_certificate_is_taken_up_once_its_key_is_there_too(user, openssl):
    directory = user.config.parent
    with EdgeSite(user, (directory / "cert.pem").read_text(), **USERS_OWN) as site:
        before = site.get("/api/pairing")["fingerprint"]
        openssl(making("cert.pem", "new-key.pem"))
        assert site.get("/api/pairing")["fingerprint"] == before
        (directory / "new-key.pem").replace(directory / "key.pem")
        after = site.get("/api/pairing")["fingerprint"]
        site.trusted = (directory / "cert.pem").read_text()
        assert before != after == fingerprint(site.certificate())


@pytest.mark.parametrize(
    ("step", "certificate", "key", "named"),
    [
        (None, "absent.pem", "key.pem", "Cannot read the certificate"),
        (None, "cert.pem", "project", "Cannot read the key"),
        (None, "key.pem", "cert.pem", "key.pem holds no certificate"),
        (None, "cert.pem", None, "cert.pem holds no private key"),
        (None, None, "key.pem", "tls_certificate"),
        ("x509 -in cert.pem -outform der -out c.der", "c.der", "key.pem", "from DER"),
        ("rand -out big.pem 2000000", "big.pem", "key.pem", "over 1 MiB"),
        ("pkey -in key.pem -aes128 -passout pass:secret -out k.pem", "cert.pem", "k.pem", "is encrypted"),
        ("ec -in key.pem -aes128 -passout pass:secret -out k.pem", "cert.pem", "k.pem", "is encrypted"),
        (making("c.pem", "k.pem"), "cert.pem", "k.pem", "does not belong"),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_named_at_the_start(user, openssl, step, certificate, key, named):
    if step:
        openssl(step)
    user.configure(**ON | {"edge.tls_certificate": certificate, "edge.tls_key": key})
    done = user.run("daemon", "--no-browser", "--port", 0)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and "[edge]" in done.stderr


def test_a_certificate_that_was_cut_short_is_named(user, openssl):
    file = user.config.parent / "cert.pem"
    file.write_text(file.read_text() + file.read_text()[:200])
    user.configure(**ON | USERS_OWN)
    done = user.run("daemon", "--no-browser", "--port", 0)
    assert (done.returncode, "damaged" in done.stderr) == (2, True), done.stderr
