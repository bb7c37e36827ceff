"""HTTPS for the servers on loopback, under any host's name."""

import shutil
import socket
import ssl
import subprocess

import pytest


def make_certificate(folder, *hosts):
    """A file with a key and a certificate that is its own authority."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    names = ",".join(["IP:127.0.0.1", *(f"DNS:{host}" for host in hosts)])
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=loopback"
    more = ["-addext", f"subjectAltName={names}", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *more], check=True, capture_output=True)
    certificate.write_text(certificate.read_text() + key.read_text())
    return certificate


def secured(server, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http:", "https:")
    return server


def answer_for_every_host(server, monkeypatch):
    """Whatever this process connects to, it reaches `server`."""
    here = socket.getaddrinfo("127.0.0.1", server.server_port, type=socket.SOCK_STREAM)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: here)
