"""The self-signed certificate with which a phone's browser may use its camera."""

import ipaddress
import ssl
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from server.storage.files import write_whole

CERTIFICATE_FILE = "certificate.pem"
_LIFETIME = timedelta(days=800)  # Apple's devices refuse one that is valid for over 825 days.
_RENEW_BEFORE = timedelta(days=7)
_MOST_NAMES = 40


def keep_certificate(path: Path, hosts: Iterable[str]) -> None:
    """Leaves a key and a certificate for these hosts in the file.

    A phone warns again of each new certificate, so one is made only when the old will not do. It then keeps the old
    one's names too, so that a laptop which moves between two networks soon needs no more.
    """
    wanted = [_general_name(host) for host in hosts if host.isascii()]
    known: list[x509.GeneralName] = []
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        known = list(kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        if set(wanted) <= set(known) and kept.not_valid_after_utc - datetime.now(UTC) > _RENEW_BEFORE:
            return
    write_whole(path, _key_and_certificate(list(dict.fromkeys(wanted + known))[:_MOST_NAMES]))


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _key_and_certificate(names: list[x509.GeneralName]) -> bytes:
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Upcard")])
    start = datetime.now(UTC) - timedelta(days=1)  # A phone's clock may be behind.
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
